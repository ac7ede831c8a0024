// The commands that end in a report: run, submit and report.

#include "services/cli/Conditions.h"
#include "services/cli/Console.h"
#include "services/cli/Following.h"
#include "services/cli/Session.h"
#include "services/render/Listings.h"
#include "services/render/Render.h"
#include "services/render/Words.h"
#include "support/DiffKinds.h"
#include "support/Error.h"
#include "support/Verdicts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace regbench::cli {
namespace {

bool hasExecutionVerdict(const v1::Report &Report) {
  const v1::ExecutionCoverage &Coverage = Report.execution_coverage();
  return Coverage.executed_count() + Coverage.identical_count() > 0 &&
         !hasUnexecutedPrograms(Report);
}

v1::Report removeLocalPaths(v1::Report Report) {
  Report.mutable_submission()->clear_build_directory();
  if (Report.submission().has_prebuilt()) {
    v1::PrebuiltCompilers &Compilers =
        *Report.mutable_submission()->mutable_prebuilt();
    Compilers.set_base_llc("the base's llc");
    Compilers.set_head_llc("the head's llc");
  }
  return Report;
}

/// Gets a report, and then writes it. The two are apart so that a slow reader
/// does not hold up a state folder.
class Delivery {
public:
  static Expected<Delivery> prepare(const ReportOptions &Options) {
    RETURN_IF_ERROR(checkOutputFile(Options.Output));
    Delivery Result;
    Result.Options = Options;
    ASSIGN_OR_RETURN(Result.Conditions, findConditions(Options.FailOn));
    return Result;
  }

  /// Takes the run's report, which may be an early one.
  Error fetch(Client &Api, const v1::Run &Run) {
    if (Run.state() == v1::RUN_STATE_FAILED ||
        (Run.state() == v1::RUN_STATE_CANCELLED && !Run.has_report()))
      return createNoReportError(Run);
    ASSIGN_OR_RETURN(Report, Api.report(Run.name()));
    if (Run.pruned())
      return Error::success();
    if (Options.As == Format::Html || Options.As == Format::Json) {
      ASSIGN_OR_RETURN(*Report.mutable_explanations(),
                       Api.listExplanations(Run.name()));
    }
    v1::ListDiffsRequest Request;
    if (Options.As == Format::Text || Options.As == Format::Markdown)
      Request = diffsToSummarize();
    Request.set_parent(Run.name());
    ASSIGN_OR_RETURN(*Report.mutable_diffs(), Api.diffs(Request));
    return Error::success();
  }

  Error fetchFinal(Client &Api, const v1::Run &Run) {
    ASSIGN_OR_RETURN(const v1::Run Ended, waitForSuccess(Api, Run));
    return fetch(Api, Ended);
  }

  CommandOutcome write(const Place &Where) {
    std::vector<StringRef> Holding;
    for (const Condition &Test : Conditions) {
      v1::ConditionResult &Result = *Report.add_conditions();
      Result.set_condition(Test.Name);
      Result.set_holds(Test.Holds(Report));
      if (Result.holds())
        Holding.push_back(Test.Name);
    }
    ASSIGN_OR_RETURN(std::string Text, render(Where));
    RETURN_IF_ERROR(writeOutput(Text, Options.Output));
    if (!Holding.empty()) {
      tell("--fail-on " + join(Holding, ",") + " holds");
      return ExitCode::ConditionHolds;
    }
    if (!Conditions.empty() && Report.partial())
      return inputError(
          "the run has not finished, so --fail-on cannot pass it; "
          "add --wait");
    if (!Conditions.empty() && hasNoOutput(Report))
      return inputError(
          "no case compiles on either side, so --fail-on cannot pass; "
          "`regbench skipped` gives the reasons");
    if (const auto &Targets = Report.coverage().targets_without_cases();
        !Conditions.empty() && !Targets.empty())
      return inputError(
          "there is no case for " + join(Targets, ", ") +
          ", so --fail-on cannot pass; change --targets, --suite or --filter");
    for (const Condition &Test : Conditions)
      if (Test.NeedsExecution && !hasExecutionVerdict(Report))
        return inputError(
            "some or all programs were not executed, so --fail-on " +
            Test.Name +
            " cannot pass; add --suite execution, or see `regbench skipped`");
    return ExitCode::Success;
  }

private:
  Expected<std::string> render(const Place &Where) const {
    ASSIGN_OR_RETURN(v1::Report Shown, Options.Rows.apply(Report));
    if (Options.As == Format::Json)
      return renderJson(Shown);
    std::vector<std::string> Flags;
    if (!Where.Coordinator.empty())
      Flags = {"--coordinator", Where.Coordinator};
    else if (!Where.State.empty())
      Flags = {"--state", Where.State};
    if (Options.As == Format::Markdown) {
      Shown = removeLocalPaths(std::move(Shown));
      if (Where.Coordinator.empty())
        Flags.clear();
    }
    Summary Content = summarize(Shown, Flags);
    if (!Shown.row_filter().empty()) {
      Content.Answer = summarize(Report).Answer;
      Content.Answer.push_back(
          {"That is the whole run. The tables have only the rows of " +
               Shown.row_filter() + ".",
           Tone::Warning});
    }
    if (Options.As == Format::Markdown)
      return renderMarkdown(Content);
    if (Options.As == Format::Html)
      return renderHtml(Shown, Content);
    return (Options.Full ? renderFullText : renderText)(
        Content, Options.Output.empty() && outputHasColor());
  }

  ReportOptions Options;
  std::vector<Condition> Conditions;
  v1::Report Report;
};

CommandOutcome measure(const RunOptions &Options, bool Wait) {
  if (!Options.Sweep.empty())
    return runSweep(Options);
  ASSIGN_OR_RETURN(Delivery Result, Delivery::prepare(Options.Report));
  SubmissionOptions Selection = Options.Submission;
  Selection.State = Options.Where.State;
  ASSIGN_OR_RETURN(Draft Prepared, draftSubmission(Selection));
  std::string Name;
  RETURN_IF_ERROR(withSession(
      {.Where = Options.Where,
       .ForNewRun = true,
       .Metrics = Options.Metrics,
       .MaxCacheBytes = Options.MaxCacheBytes},
      [&](Session &Open) -> Error {
        ASSIGN_OR_RETURN(const v1::Run Run, Open.client().submit(Prepared));
        for (const std::string &Note : std::exchange(Prepared, {}).Notes)
          tell("note: " + Note);
        if (!Run.report_uri().empty())
          tell("the report will be at " + Run.report_uri());
        Name = Run.name();
        if (!Wait)
          return Error::success();
        if (!hasEnded(Run))
          RETURN_IF_ERROR(Open.startWorker(Options.Jobs, Name));
        return Result.fetchFinal(Open.client(), Run);
      }));
  if (Wait)
    return Result.write(Options.Where);
  RETURN_IF_ERROR(writeOutput(printableLines(Name)));
  return ExitCode::Success;
}

} // namespace

CommandOutcome runLocally(const RunOptions &Options) {
  return measure(Options, /*Wait=*/true);
}

CommandOutcome submitRun(const RunOptions &Options) {
  if (Options.Where.Coordinator.empty())
    return inputError("no coordinator to submit to; give --coordinator "
                      "HOST:PORT, or use `regbench run` to measure here");
  const ReportOptions &Report = Options.Report;
  const bool Wait = Options.Wait || !Report.FailOn.empty() ||
                    !Report.Output.empty() || Report.As != Format::Text;
  if (!Options.EachCommit)
    return measure(Options, Wait);
  if (Wait || !Options.Submission.Patch.empty() ||
      !Options.Submission.BaseLlc.empty() || !Options.Sweep.empty())
    return inputError(
        "--each-commit makes several runs of commits; leave out "
        "--patch, --sweep, the compilers and the report's options");

  ASSIGN_OR_RETURN(const auto Drafts, draftEachCommit(Options.Submission));
  RETURN_IF_ERROR(
      withSession({.Where = Options.Where}, [&](Session &Open) -> Error {
        for (const Draft &Each : Drafts) {
          ASSIGN_OR_RETURN(const v1::Run Run, Open.client().submit(Each));
          RETURN_IF_ERROR(writeOutput(printableLines(Run.name())));
        }
        return Error::success();
      }));
  return ExitCode::Success;
}

CommandOutcome retryRun(const RunAddress &Address, const RunOptions &Options) {
  const bool IsLocal = Address.Where.Coordinator.empty();
  ASSIGN_OR_RETURN(Delivery Result, Delivery::prepare(Options.Report));
  RETURN_IF_ERROR(withSession(
      {.Where = Address.Where,
       .ForNewRun = true,
       .MaxCacheBytes = Options.MaxCacheBytes},
      [&](Session &Open) -> Error {
        ASSIGN_OR_RETURN(const v1::Run Failed,
                         Open.client().findRun(Address.Run));
        ASSIGN_OR_RETURN(const v1::Run Run, Open.client().retry(Failed.name()));
        if (!IsLocal)
          return writeOutput(printableLines(Run.name()));
        RETURN_IF_ERROR(Open.startWorker(Options.Jobs, Run.name()));
        return Result.fetchFinal(Open.client(), Run);
      }));
  return IsLocal ? Result.write(Address.Where) : ExitCode::Success;
}

CommandOutcome showReport(const RunAddress &Address,
                          const ReportOptions &Options, bool Wait) {
  ASSIGN_OR_RETURN(Delivery Result, Delivery::prepare(Options));
  RETURN_IF_ERROR(withRun(Address, [&](Session &Open, const v1::Run &Run) {
    if (Open.isIdle() && !hasEnded(Run) && (Wait || !Run.has_report()))
      return inputError("run " + runNumber(Run.name()) +
                        " was interrupted; repeat its command to resume it");
    return Wait ? Result.fetchFinal(Open.client(), Run)
                : Result.fetch(Open.client(), Run);
  }));
  return Result.write(Address.Where);
}

} // namespace regbench::cli
