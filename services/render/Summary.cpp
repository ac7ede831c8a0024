#include "services/render/Summary.h"

#include "services/render/Words.h"
#include "support/Arguments.h"
#include "support/DiffKinds.h"
#include "support/Process.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench::cli {
namespace {

using Reasons = google::protobuf::RepeatedPtrField<v1::ReasonCount>;

/// "12 not run (mostly: the commonest reason)", or nothing.
void addOmitted(std::vector<std::string> &Parts, const Reasons &Counts,
                StringRef What) {
  if (Counts.empty())
    return;
  uint64_t Cases = 0;
  for (const v1::ReasonCount &Count : Counts)
    Cases += Count.cases();
  const v1::ReasonCount &Commonest =
      *max_element(Counts, [](const auto &A, const auto &B) {
        return A.cases() < B.cases();
      });
  Parts.push_back(
      grouped(Cases) + " " + What.str() + " (" +
      (Counts.size() > 1 ? grouped(Commonest.cases()) + ": " : std::string()) +
      Commonest.reason() + ")");
}

std::vector<Line> scopeOf(const v1::Report &Report) {
  const v1::Coverage &Coverage = Report.coverage();
  std::string Ran = "Ran " + counted(Coverage.cases_run(), "case");
  ListSeparator Comma;
  if (!Report.submission().suites().empty())
    Ran += " of ";
  for (const v1::SuiteRef &Suite : Report.submission().suites())
    Ran += StringRef(Comma).str() + Suite.name();
  if (!Report.submission().filters().empty())
    Ran += " matching " + join(Report.submission().filters(), " or ");
  Ran += "; " + grouped(Coverage.cases_timed()) + " timed";
  if (Coverage.cases_reused())
    Ran += ", " + grouped(Coverage.cases_reused()) + " with stored results";
  if (Coverage.cases_unaffected())
    Ran += ", " + grouped(Coverage.cases_unaffected()) +
           " entering no changed function";
  Ran +=
      ". Counter: " + counterName(Report.environment().counter()).str() + ".";
  // A controlled layout gives a total's margin of about a tenth of this.
  constexpr double WideMarginPercent = 0.1;
  if (Report.toolchain().kind() == v1::BUILD_KIND_PREBUILT &&
      Report.total().margin_percent() > WideMarginPercent)
    Ran += " Margins are wide because the compilers are prebuilt.";
  std::vector<Line> Scope = {{Ran, Tone::Quiet}};

  if (const auto Checks = describeChecks(Report))
    Scope.push_back(*Checks);

  std::vector<std::string> Omitted;
  addOmitted(Omitted, Coverage.not_run(), "not run");
  addOmitted(Omitted, Coverage.untimed(), "not timed");
  addOmitted(Omitted, Coverage.not_applicable(), "not for this build");
  if (!Coverage.varies_on_base().empty())
    Omitted.push_back(grouped(Coverage.varies_on_base_size()) +
                      " not compared (output varies on the base)");
  if (!Omitted.empty())
    Scope.push_back({"Left out: " + join(Omitted, "; ") + ".", Tone::Quiet});
  return Scope;
}

/// The ways in which the measured compilers differ from a release build of the
/// base.
std::vector<std::string> describeBaseline(const v1::ToolchainInfo &Toolchain) {
  std::vector<std::string> Notes;
  if (!Toolchain.applied_to_commit().empty())
    Notes.push_back(
        "Measured on the baseline " +
        Toolchain.applied_to_commit().substr(0, 10) +
        " with the branch's diff applied, not on the branch's own base.");
  if (Toolchain.baseline().unoptimized())
    Notes.emplace_back("The build directory is not optimized, so outputs are "
                       "compared but compile time is not.");
  else if (Toolchain.base().assertions() || Toolchain.head().assertions())
    Notes.emplace_back("Compile time includes assertions, which a release "
                       "build does not run.");
  if (!Toolchain.targets_without_passes().empty())
    Notes.push_back("The probe finds no pass boundaries for " +
                    join(Toolchain.targets_without_passes(), ", ") +
                    " in this LLVM, so only totals are compared.");
  return Notes;
}

std::vector<std::string> nextCommands(const v1::Report &Report,
                                      ArrayRef<std::string> Where) {
  std::vector<std::string> Commands;
  const auto Suggest = [&](const char *Verb, std::vector<std::string> Flags) {
    std::vector<std::string> Args = {"regbench", Verb,
                                     runNumber(Report.run()).str()};
    append_range(Args, Flags);
    append_range(Args, Where);
    Commands.push_back(shellQuote(Args));
  };
  if (!Report.diff_groups().empty())
    Suggest("diff", {});
  if (!flaggedPasses(Report).empty())
    Suggest("explain", {});
  if (Commands.size() < 2 && !Report.coverage().not_run().empty())
    Suggest("skipped", {});
  if (Commands.size() < 2)
    Suggest("report", {"--format", "html", "-o", "report.html"});
  return Commands;
}

} // namespace

v1::ListDiffsRequest diffsToSummarize() {
  v1::ListDiffsRequest Request;
  Request.set_omit_texts(true);
  for (const DiffKindInfo &Kind : diffKinds())
    if (!isLiveInsOnly(Kind.Kind))
      Request.add_kinds(Kind.Kind);
  return Request;
}

Summary summarize(const v1::Report &Report, ArrayRef<std::string> Where) {
  Summary Result{.Title = "Run " + runNumber(Report.run()).str() + ": " +
                          describeSides(Report.submission()),
                 .Answer = {timeAnswer(Report), outputAnswer(Report)},
                 .Sections = outputSections(Report),
                 .Scope = scopeOf(Report),
                 .Next = nextCommands(Report, Where),
                 .LocationFlags = Where.vec()};
  const v1::Coverage &Coverage = Report.coverage();
  const auto Warn = [&](std::string Text) {
    Result.Answer.push_back({std::move(Text), Tone::Warning});
  };
  if (const auto Execution = describeExecution(Report))
    Result.Answer.push_back(*Execution);
  if (const auto Changes = describeChangeCoverage(Report))
    Result.Answer.push_back(*Changes);
  if (!Report.toolchain().assertions_problem().empty())
    Warn("Assertions: not run, as with them " +
         Report.toolchain().assertions_problem());
  for (std::string &Note : describeBaseline(Report.toolchain()))
    Warn(std::move(Note));
  if (!Coverage.varies_on_head().empty())
    Warn("Inconclusive: the head's output occasionally varies in " +
         counted(Coverage.varies_on_head_size(), "case") + ", such as " +
         shortPath(Coverage.varies_on_head(0)).str() + ".");
  if (!Coverage.targets_without_cases().empty())
    Warn("Not run: there is no case for " +
         join(Coverage.targets_without_cases(), ", ") + ".");
  if (Report.partial())
    Result.Answer.push_back(
        {"This is an early answer: the run has not finished.", Tone::Warning});
  if (Coverage.cases_omitted_reaching())
    Warn("This is a sample (--quick): at least " +
         counted(Coverage.cases_omitted_reaching(), "more case") +
         " can reach the change.");
  else if (Coverage.sample())
    Warn((Report.submission().quick() ? "This is a sample (--quick): "
                                      : "This is a sample: ") +
         (Coverage.cases_omitted()
              ? counted(Coverage.cases_omitted(), "more case")
              : "other cases") +
         " may reach the change.");
  append_range(Result.Sections, createGeneratedCodeSections(Report));
  Result.Sections.push_back(createCoverageSection(Report));
  append_range(Result.Sections, timeSections(Report));
  erase_if(Result.Sections, [](const Section &Part) {
    return Part.Rows.empty() && Part.Notes.empty();
  });
  return Result;
}

} // namespace regbench::cli
