// Follows one function through both pipelines.

#include "workers/triage/FirstPass.h"

#include "support/Error.h"
#include "workers/triage/Listing.h"
#include "workers/triage/Noise.h"
#include "workers/triage/Reruns.h"
#include "workers/triage/UnifiedDiff.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regbench::triage {
namespace {

struct Step {
  StringRef Pass;
  /// Empty if the pass changed nothing.
  StringRef Dump;
};

/// The pass in "NAME (argument) on FUNCTION ... ***".
StringRef passIn(StringRef Banner, StringRef Function) {
  Banner = Banner.rsplit(" ***").first;
  Banner.consume_back(" omitted because no change");
  if (!Banner.consume_back((" on " + Function).str()))
    Banner.consume_back(" on [module]");
  const auto [Name, Argument] = Banner.rsplit(" (");
  return Argument.ends_with(")") && !Argument.contains(' ') ? Name : Banner;
}

std::vector<Step> stepsOf(StringRef Log, StringRef Function) {
  std::vector<Step> Steps;
  bool InDump = false;
  while (!Log.empty()) {
    const StringRef Line = takeLine(Log);
    StringRef Banner = Line.ltrim("#; ");
    if (Banner.consume_front("*** IR ")) {
      InDump = Banner.consume_front("Dump After ") &&
               !Banner.ends_with(" filtered out ***");
      if (InDump)
        Steps.push_back({passIn(Banner, Function), Log.take_front(0)});
      InDump &= !Banner.ends_with(" no change ***");
    } else if (InDump) {
      StringRef &Dump = Steps.back().Dump;
      Dump = StringRef(Dump.data(), Log.data() - Dump.data());
      // Remarks and warnings may follow the function.
      InDump = !Line.starts_with("# End machine code") && Line != "}";
    }
  }
  return Steps;
}

/// The dump without what does not count: live-ins, addresses, blank lines and
/// the properties of the function.
std::string essenceOf(StringRef Dump) {
  std::string Kept;
  while (!Dump.empty()) {
    const StringRef Line = takeLine(Dump);
    const StringRef Said = Line.ltrim();
    if (!Said.empty() && !Said.starts_with("liveins:") &&
        !Said.starts_with("Function Live Ins:") &&
        !Said.starts_with("# Machine code for function "))
      (Kept += Line) += '\n';
  }
  return withoutAddresses(Kept);
}

/// One side's way through its pipeline.
class Cursor {
public:
  Cursor(StringRef Log, StringRef Function) : Steps(stepsOf(Log, Function)) {
    for (const Step &S : Steps)
      ++Ahead[S.Pass];
  }

  bool done() const { return Next == Steps.size(); }
  StringRef pass() const { return Steps[Next].Pass; }
  unsigned runsAhead(StringRef Pass) const { return Ahead.lookup(Pass); }
  const std::string &code() const { return Code; }

  /// Gives whether the pass printed anything.
  bool advance() {
    const Step &S = Steps[Next++];
    --Ahead[S.Pass];
    if (!S.Dump.empty())
      Code = essenceOf(S.Dump);
    return !S.Dump.empty();
  }

private:
  std::vector<Step> Steps;
  DenseMap<StringRef, unsigned> Ahead;
  size_t Next = 0;
  std::string Code;
};

/// A longer name would not fit in the probe's command.
constexpr size_t MaxFilterBytes = 64 << 10;

/// With \p StopsAfterSelection, a whole pipeline ends after instruction
/// selection. llc prints each dump of MIR unbuffered, which takes most of the
/// time.
Expected<std::string> logOf(Rerunner &Again, v1::Side Side, StringRef Option,
                            StringRef Function, bool StopsAfterSelection) {
  std::vector<std::string> Args = withoutDumpOptions(Again.arguments(Side));
  constexpr StringRef PipelineOptions[] = {
      "passes",     "run-pass",    "start-after",  "start-before",
      "stop-after", "stop-before", "enable-new-pm"};
  if (StopsAfterSelection && none_of(PipelineOptions, [&](StringRef Name) {
        return optionValue(Args, Name);
      }))
    Args.emplace_back("-stop-after=finalize-isel");
  Args.push_back(Option.str());
  Args.push_back("-filter-print-funcs=" + Function.str());
  ASSIGN_OR_RETURN(Outcome Run, Again.run(Side, Args, 0));
  // A log that is cut short would seem to differ where it ends.
  return Run.succeeded() ? std::move(Run.Stderr) : std::string();
}

} // namespace

std::optional<Divergence> firstDivergence(StringRef BaseLog, StringRef HeadLog,
                                          StringRef Function) {
  Cursor Base(BaseLog, Function);
  Cursor Head(HeadLog, Function);
  if (Base.done() || Head.done())
    return std::nullopt;
  while (!Base.done() || !Head.done()) {
    // A pass that only one side runs here is a step of that side alone.
    const bool Both =
        !Base.done() && !Head.done() && Base.pass() == Head.pass();
    const bool BaseAlone =
        !Both && !Base.done() &&
        (Head.done() ||
         (Base.runsAhead(Base.pass()) > Head.runsAhead(Base.pass()) &&
          Head.runsAhead(Head.pass()) <= Base.runsAhead(Head.pass())));
    const StringRef Pass = BaseAlone ? Base.pass() : Head.pass();
    bool Printed = false;
    if (Both || BaseAlone)
      Printed |= Base.advance();
    if (!BaseAlone)
      Printed |= Head.advance();
    if (!Printed || Base.code() == Head.code())
      continue;
    // Until both have printed, a side's code is not known.
    if (!Both && (Base.code().empty() || Head.code().empty()))
      continue;
    Divergence Found{Pass.str(), diffHeader(Function)};
    appendHunks({"", Function, Base.code()}, {"", Function, Head.code()},
                Found.Text);
    return Found;
  }
  return std::nullopt;
}

Expected<std::optional<Divergence>> findFirstPass(Rerunner &Again,
                                                  StringRef Function) {
  // -print-changed is much the cheaper and sees every machine function pass.
  // Under the legacy pass manager it sees neither IR nor module passes, and it
  // shows no code until a pass changes some.
  if (Function.size() > MaxFilterBytes)
    return std::nullopt;
  std::optional<Divergence> Found;
  std::string Printer;
  for (const StringRef Option : {"-print-changed", "-print-after-all"}) {
    ASSIGN_OR_RETURN(
        const std::string Base,
        logOf(Again, v1::SIDE_BASE, Option, Function, Found.has_value()));
    ASSIGN_OR_RETURN(
        const std::string Head,
        logOf(Again, v1::SIDE_HEAD, Option, Function, Found.has_value()));
    if (Base.empty() || Head.empty())
      continue;
    std::optional<Divergence> Here = firstDivergence(Base, Head, Function);
    const auto IsFirstDump = [&](StringRef Log) {
      const std::vector<Step> Steps = stepsOf(Log, Function);
      const auto First =
          find_if(Steps, [](const Step &S) { return !S.Dump.empty(); });
      return First == Steps.end() || First->Pass == Here->Pass;
    };
    if (Here && !IsFirstDump(Base) && !IsFirstDump(Head))
      return Here;
    if (Here)
      Found = std::move(Here);
    for (const Step &S : stepsOf(Head, Function))
      if (S.Pass.ends_with("Assembly Printer") || S.Pass.contains("AsmPrinter"))
        Printer = S.Pass;
  }
  if (!Found && !Printer.empty())
    Found = Divergence{Printer};
  return Found;
}

} // namespace regbench::triage
