// The part of a summary that is about the compiler's output.

#include "services/render/Summary.h"
#include "services/render/Words.h"
#include "support/DiffKinds.h"
#include "support/Verdicts.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"

#include <cmath>
#include <map>
#include <set>

using namespace llvm;

namespace regbench::cli {
namespace {

/// The first \p Most entries, and how many there are besides.
std::string firstFew(ArrayRef<std::string> Entries, size_t Most) {
  return join(Entries.take_front(Most), ", ") +
         (Entries.size() > Most
              ? " and " + grouped(Entries.size() - Most) + " more"
              : "");
}

Section failureSection(const v1::Report &Report) {
  Section Part{.Title = "Failures", .Weight = 2};
  for (const v1::DiffGroup &Group : Report.diff_groups()) {
    const DiffKindInfo &Kind = describe(Group.kind());
    if (!Kind.IsFailure)
      continue;
    std::string Cases =
        counted(Group.cases(), "case") + " on " + join(Group.targets(), ", ");
    if (!Group.example_cases().empty())
      Cases += (Group.cases() > 1 ? ", such as " : ": ") +
               shortPath(Group.example_cases(0)).str();
    Part.Rows.push_back(
        {{Kind.Title.str() +
          (Group.pass().empty() ? ""
                                : (Group.kind() == v1::DIFF_KIND_MISCOMPILE
                                       ? ", first differing in "
                                       : " in ") +
                                      Group.pass()) +
          (Group.message().empty() ? "" : ": " + Group.message())},
         Tone::Bad,
         Cases,
         {Group.example_cases().empty() ? "" : Group.example_cases(0)}});
  }
  return Part;
}

/// One row for each file. Kinds take turns, and within a kind targets do, so
/// that a flood of one does not hide another.
std::vector<Row> changedFiles(const v1::Report &Report) {
  std::map<unsigned, std::map<StringRef, std::vector<Row>>> ByKindAndTarget;
  std::set<std::pair<StringRef, StringRef>> Seen;
  for (const v1::Diff &Diff : Report.diffs()) {
    const DiffKindInfo &Kind = describe(Diff.kind());
    if (!Kind.IsFailure && !isLiveInsOnly(Diff.kind()) &&
        Seen.emplace(Diff.file(), Diff.target()).second)
      ByKindAndTarget[rankOf(Diff.kind())][Diff.target()].push_back(
          {{Kind.Name.str(), Diff.target(), shortPath(Diff.file()).str(),
            Diff.first_pass()},
           toneOf(Diff.kind()),
           "",
           {Diff.case_name()}});
  }
  std::vector<std::vector<Row>> Serious, Minor;
  for (auto &[Rank, ByTarget] : ByKindAndTarget) {
    const auto Queues = make_second_range(ByTarget);
    (Rank <= rankOf(v1::DIFF_KIND_REORDERED) ? Serious : Minor)
        .push_back(takeTurns<Row>({Queues.begin(), Queues.end()}));
  }
  std::vector<Row> Rows = takeTurns(std::move(Serious));
  append_range(Rows, takeTurns(std::move(Minor)));
  return Rows;
}

/// "<kind>: 12 files" for each kind that \p Wanted accepts.
std::vector<std::string> filesByKind(const v1::Report &Report,
                                     function_ref<bool(v1::DiffKind)> Wanted) {
  std::vector<std::string> Counts;
  for (const v1::DiffGroup &Group : Report.diff_groups())
    if (Wanted(Group.kind()))
      Counts.push_back(describe(Group.kind()).Title.str() + " in " +
                       counted(Group.files(), "file"));
  return Counts;
}

Section changeSection(const v1::Report &Report) {
  Section Part{.Title = "Changed output",
               .Columns = {{"kind"}, {"target"}, {"file"}, {"first pass"}},
               .Rows = changedFiles(Report),
               .Weight = 4};
  if (const auto LiveIns = filesByKind(Report, isLiveInsOnly); !LiveIns.empty())
    Part.Notes.push_back({join(LiveIns, "; ")});

  std::vector<std::string> Ambiguous;
  for (const v1::AmbiguousRegister &Entry : Report.ambiguous_registers())
    Ambiguous.push_back(Entry.target() + " " + Entry.registers() + " (" +
                        counted(Entry.cases(), "case") + ")");
  if (!Ambiguous.empty())
    Part.Notes.push_back(
        {"Ambiguous as units: " + firstFew(Ambiguous, 2), Tone::Warning});

  std::vector<std::string> Failing;
  for (const v1::FailingTests &Tests : Report.failing_tests())
    Failing.push_back(grouped(Tests.files_size()) +
                      (Tests.update_script().empty()
                           ? " to edit by hand"
                           : " for " + Tests.update_script()));
  if (!Failing.empty())
    Part.Notes.push_back(
        {"Tests that now fail: " + join(Failing, ", "), Tone::Warning});
  return Part;
}

std::string describeOutlier(const v1::QualityChange::Outlier &Outlier) {
  const StringRef Name = Outlier.case_name();
  const StringRef File = sys::path::filename(Name.rsplit(':').first);
  return demangle(Outlier.function()) + " (" +
         (File.empty() ? "" : File.str() + ", ") + grouped(Outlier.base()) +
         " to " + grouped(Outlier.head()) + ")";
}

Section qualitySection(const v1::Report &Report) {
  std::vector<const v1::QualityChange *> Changes;
  for (const v1::QualityChange &Change : Report.quality())
    if (Change.base() != Change.head() || Change.worse_functions())
      Changes.push_back(&Change);
  const auto GetMagnitude = [](const v1::QualityChange *Change) {
    if (Change->has_percent_of_all())
      return std::abs(Change->percent_of_all());
    // A weighted metric is unknown for the functions that did not change.
    if (Change->has_percent_of_changed())
      return std::abs(Change->percent_of_changed()) *
             Change->changed_functions() /
             std::max<uint64_t>(Change->all_functions(), 1);
    return HUGE_VAL;
  };
  stable_sort(Changes, [&](auto *A, auto *B) {
    return GetMagnitude(A) > GetMagnitude(B);
  });

  Section Part{.Title = "Code quality",
               .Columns = {{"measure"},
                           {"target"},
                           {"change", true},
                           {"where changed", true},
                           {"overall", true},
                           {"better/worse", true},
                           {"worst function"}}};
  std::vector<std::vector<Row>> WorseAndBetter(2);
  for (const v1::QualityChange *Change : Changes) {
    const bool Rose = Change->head() > Change->base();
    const bool Better = Rose == (Change->metric() == "occupancy");
    const std::string Metric = join(split(Change->metric(), '_'), " ");
    std::string Overall = isWeighted(Change->metric()) ? "" : "new";
    if (Change->has_percent_of_all())
      Overall = signedPercent(Change->percent_of_all());
    WorseAndBetter[Better].push_back(
        {{Metric, Change->target(),
          Change->head() >= Change->base()
              ? "+" + grouped(Change->head() - Change->base())
              : "-" + grouped(Change->base() - Change->head()),
          Change->has_percent_of_changed()
              ? signedPercent(Change->percent_of_changed())
              : "new",
          Overall,
          grouped(Change->better_functions()) + "/" +
              grouped(Change->worse_functions()),
          Change->outliers().empty() ? ""
                                     : describeOutlier(Change->outliers(0))},
         Better ? Tone::Good : Tone::Bad,
         "",
         {Change->outliers().empty() ? "" : Change->outliers(0).case_name()}});
    if (Part.Notes.empty() && !Change->improvements().empty())
      Part.Notes.push_back({"Best function, in " + Metric + " on " +
                                Change->target() + ": " +
                                describeOutlier(Change->improvements(0)),
                            Tone::Quiet});
  }
  Part.Rows = takeTurns(std::move(WorseAndBetter));
  return Part;
}

} // namespace

Tone toneOf(v1::DiffKind Kind) {
  if (rankOf(Kind) <= rankOf(v1::DIFF_KIND_NONDETERMINISTIC))
    return Tone::Bad;
  if (rankOf(Kind) <= rankOf(v1::DIFF_KIND_DIAGNOSTICS))
    return Tone::Warning;
  return Kind == v1::DIFF_KIND_FIXED ? Tone::Good : Tone::Plain;
}

Line outputAnswer(const v1::Report &Report) {
  const v1::Coverage &Coverage = Report.coverage();
  if (Report.diff_groups().empty()) {
    const int64_t Compared = int64_t(Coverage.cases_run()) -
                             Coverage.varies_on_base_size() -
                             Coverage.varies_on_head_size();
    if (Compared > 0 && hasNoOutput(Report))
      return {"Output: inconclusive, as no case compiles on either side.",
              Tone::Warning};
    if (Compared <= 0)
      return {"Output: inconclusive, as no case could be compared.",
              Tone::Warning};
    return {"Output: no difference in " + counted(Compared, "case") + "."};
  }

  uint64_t Failing = 0, LiveIns = 0, MiscompileCount = 0;
  for (const v1::DiffGroup &Group : Report.diff_groups()) {
    if (Group.kind() == v1::DIFF_KIND_MISCOMPILE) {
      MiscompileCount += Group.cases();
      continue;
    }
    Failing += describe(Group.kind()).IsFailure ? Group.cases() : 0;
    LiveIns += isLiveInsOnly(Group.kind()) ? Group.cases() : 0;
  }
  std::vector<std::string> Findings =
      filesByKind(Report, [](v1::DiffKind Kind) {
        return !describe(Kind).IsFailure && !isLiveInsOnly(Kind);
      });
  if (Failing)
    Findings.insert(Findings.begin(), counted(Failing, "failing case"));
  if (MiscompileCount)
    Findings.insert(Findings.begin(),
                    counted(MiscompileCount, "miscompiled program"));
  if (LiveIns)
    Findings.push_back(Findings.empty() ? "only live-in lists differ, in " +
                                              counted(LiveIns, "case")
                                        : "the rest only in live-ins");
  std::vector<std::string> Tests;
  for (const v1::FailingTests &Group : Report.failing_tests())
    for (const std::string &File : Group.files())
      Tests.push_back(shortPath(File).str());
  if (!Tests.empty())
    Findings.push_back(
        (Tests.size() == 1 ? "this test fails: " : "these tests fail: ") +
        firstFew(Tests, 2));
  return {"Output: " + join(Findings, "; ") + ".",
          toneOf(Report.diff_groups(0).kind())};
}

std::vector<Section> outputSections(const v1::Report &Report) {
  return {failureSection(Report), changeSection(Report),
          qualitySection(Report)};
}

} // namespace regbench::cli
