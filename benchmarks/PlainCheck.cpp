// Checks a report against plain runs of its compilers, one process per case.
//
//   plain-check outputs REPORT.json STATE   counted output equals plain output
//   plain-check triage  REPORT.json STATE   live-in diffs are filed as such
//
// STATE is the state folder of the run, which has to be of committed revisions
// on the codegen suite. It prints each disagreement, and then exits with 1.

#include "regbench/v1/report.pb.h"
#include "support/Error.h"
#include "workers/agent/Session.h"
#include "workers/probe/Implementations.h"
#include "workers/suites/Suites.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <google/protobuf/util/json_util.h>

#include <atomic>
#include <mutex>
#include <thread>

using namespace llvm;
using namespace regbench;

namespace {

const ExitOnError Must("plain-check: ", 2);

/// The exit status and all output. Printed heap addresses and the program's
/// folder are left out.
std::string outputOf(Probe &Llc, const StagedCase &Case, const Path &Folder) {
  const Outcome Result =
      Must(Llc.run({Case.Args, Case.Environment, Folder, Case.StdinFile}, {}))
          .Result;
  std::string All = itostr(Result.Status) + "\n" + Result.Stdout;
  // A crash's report names the program and its addresses.
  if (Result.How == Ending::Exited)
    for (const StringRef Word : split(Result.Stderr, ' '))
      (All += Word.contains("/programs/")
                  ? Word.take_front(Word.find('/')).str() +
                        Word.rsplit('/').second.str()
                  : Word.str()) += ' ';
  for (const std::string &Name : Case.OutputFiles) {
    All += expectedToOptional(readFile(Folder / Name)).value_or("");
    Must(removeAll(Folder / Name));
  }
  std::string Kept;
  for (const StringRef Part : split(All, "<0x"))
    Kept += Kept.empty() ? Part : Part.drop_while(isHexDigit);
  return Kept;
}

std::string withoutLiveIns(StringRef Text) {
  std::string Kept;
  for (const StringRef Line : split(Text, '\n'))
    if (!Line.trim().empty() && !Line.ltrim().starts_with("liveins:"))
      (Kept += Line) += '\n';
  return Kept;
}

enum class Difference { None, LiveIns, Other, Varying };
constexpr const char *DifferenceNames[] = {
    "the same", "live-ins only", "other lines", "varying on the base"};

StringMap<Difference> differencesIn(const v1::Report &Report) {
  StringMap<Difference> Filed;
  for (const v1::Diff &Diff : Report.diffs())
    Filed[Diff.case_name()] =
        Diff.kind() == v1::DIFF_KIND_LIVEINS_SAME_UNITS ||
                Diff.kind() == v1::DIFF_KIND_LIVEINS_CHANGED_UNITS
            ? Difference::LiveIns
            : Difference::Other;
  for (const std::string &Name : Report.coverage().varies_on_base())
    Filed.try_emplace(Name, Difference::Varying);
  return Filed;
}

/// Address randomization shows which outputs vary by themselves.
Difference compare(Probe &Base, Probe &Head, const StagedCase &Case,
                   const Path &Folder, Difference Filed) {
  const std::string Before = outputOf(Base, Case, Folder),
                    After = outputOf(Head, Case, Folder);
  const Difference Seen = Before == After ? Difference::None
                          : withoutLiveIns(Before) == withoutLiveIns(After)
                              ? Difference::LiveIns
                              : Difference::Other;
  constexpr int Tries = 12;
  for (int I = 0; Seen != Filed && I < Tries; ++I)
    if (outputOf(Base, Case, Folder) != Before)
      return Difference::Varying;
  return Seen;
}

} // namespace

int main(int Count, char **Args) {
  if (Count != 4 || !is_contained<StringRef>({"outputs", "triage"}, Args[1]))
    Must(failure("usage: plain-check outputs|triage REPORT.json STATE"));
  const bool ChecksTriage = StringRef(Args[1]) == "triage";
  v1::Report Report;
  if (!google::protobuf::util::JsonStringToMessage(Must(readFile(Args[2])),
                                                   &Report)
           .ok())
    Must(failure(Twine(Args[2]) + " is not a report in JSON"));
  const Path State = std::filesystem::absolute(Args[3]) / "worker";
  const unsigned Jobs = std::thread::hardware_concurrency();
  const Toolchain Built = Must(
      obtainToolchain(Report.submission(), buildOptions(State, {.Jobs = Jobs}),
                      {[](StringRef, uint64_t, uint64_t) {}}, {}));
  const SuiteContext Context{Report.submission(), Built.Info, Built.Sources,
                             Built.Tools, State / "suites"};
  const v1::CaseList List = Must(listCases(Context));
  const Path BaseLlc = Must(Built.Timed.Base->llc(0));
  const Path HeadLlc = Must(Built.Timed.Head->llc(0));
  const StringMap<Difference> Filed =
      ChecksTriage ? differencesIn(Report) : StringMap<Difference>();

  std::atomic<int> Next = 0;
  std::mutex Mutex;
  unsigned Totals[std::size(DifferenceNames)] = {}, Disagreements = 0;
  const auto Work = [&](const Path &Folder) {
    Must(createFolder(Folder));
    const std::unique_ptr<Stage> Inputs = Must(Stage::create(Context, Folder));
    const std::unique_ptr<Probe> Base = createProcessProbe({BaseLlc});
    const std::unique_ptr<Probe> Head = ChecksTriage
                                            ? createProcessProbe({HeadLlc})
                                            : createServerProbe({BaseLlc});
    for (int I; (I = Next++) < List.cases_size();) {
      const v1::Case &Case = List.cases(I);
      const std::optional<StagedCase> Staged =
          expectedToOptional(Inputs->stage(Case, v1::SIDE_BASE, BaseLlc));
      if (!Staged)
        continue;
      const Difference Expected = Filed.lookup(Case.name());
      const Difference Seen = compare(*Base, *Head, *Staged, Folder, Expected);
      const std::lock_guard Lock(Mutex);
      ++Totals[int(Seen)];
      if (Seen == Expected)
        continue;
      Disagreements +=
          Seen != Difference::Varying || Expected == Difference::Other;
      outs() << Case.name() << ": expected " << DifferenceNames[int(Expected)]
             << ", saw " << DifferenceNames[int(Seen)] << "\n";
    }
  };
  std::vector<std::jthread> Threads;
  for (unsigned I = 0; I < Jobs; ++I)
    Threads.emplace_back(Work, State / "plain-check" / utostr(I));
  Threads.clear();
  Must(removeAll(State / "plain-check"));
  for (const auto [Name, Total] : zip(DifferenceNames, Totals))
    outs() << Total << " cases " << Name << "\n";
  outs() << Disagreements << " disagreements\n";
  return Disagreements != 0;
}
