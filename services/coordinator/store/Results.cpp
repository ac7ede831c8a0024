#include "services/coordinator/store/Results.h"

#include "services/coordinator/store/Sql.h"
#include "services/render/SummaryMessages.h"
#include "support/DiffKinds.h"
#include "support/Globs.h"
#include "support/SkipReasons.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace regbench::sql;

namespace regbench {
namespace {

constexpr File ResultSql = {
#include "services/coordinator/store/Results.sql.inc"
};

constexpr int DiffsInReport = 100;

Error insertOmissions(Transaction &Tx, RunId Run,
                      std::vector<Tuple> Omissions) {
  if (Omissions.empty())
    return Error::success();
  return execute(Tx, ResultSql["insert_omissions"],
                 transposeTuples(Run, std::move(Omissions)));
}

v1::SkipReason completeSkipReason(v1::SkipReason Reason,
                                  std::string &Description) {
  if (!Reason)
    return parseSkipReason(Description);
  if (Description.empty())
    Description = describeSkipReason(Reason);
  return Reason;
}

/// Moves the texts of \p Diff to a diff of their own.
v1::Diff takeTexts(v1::Diff &Diff) {
  v1::Diff Texts;
  Texts.mutable_text()->swap(*Diff.mutable_text());
  Texts.mutable_first_pass_text()->swap(*Diff.mutable_first_pass_text());
  Texts.mutable_stderr()->swap(*Diff.mutable_stderr());
  return Texts;
}

/// Stores what is listed case by case, and takes the texts out of \p Batch.
Error writeCases(Transaction &Tx, const TaskRecord &Task,
                 v1::ResultBatch &Batch) {
  std::vector<Tuple> Omissions;
  for (int I = 0; I < Batch.results_size(); ++I) {
    v1::CaseResult &Result = *Batch.mutable_results(I);
    const v1::Case &Case = Task.Spec.cases(I);
    const bool Ran = !Result.not_run_code();
    if (const v1::SkipReason Reason =
            Ran ? Result.untimed_code() : Result.not_run_code())
      Omissions.push_back(
          {Result.case_index(), Case.name(), Case.target(),
           Ran ? Result.untimed_reason() : Result.not_run_reason(),
           Result.detail(), Ran, Reason});
    if (!Result.has_diff())
      continue;
    v1::Diff &Diff = *Result.mutable_diff();
    const v1::Diff Texts = takeTexts(Diff);
    RETURN_IF_ERROR(execute(
        Tx, ResultSql["insert_diff"],
        {Task.Run, Result.case_index(), Case.name(), Case.file(), Case.target(),
         Diff.kind(), rankOf(Diff.kind()), Diff.first_pass(), Diff.message(),
         Value::fromMessage(Diff), Value::fromMessage(Texts)}));
  }
  return insertOmissions(Tx, Task.Run, std::move(Omissions));
}

/// Imported suites may have programs of equal names.
std::string getProgramName(const v1::Comparison &Cost) {
  const bool IsBuiltIn = is_contained({"programs", "execution"}, Cost.suite());
  return (IsBuiltIn ? "" : Cost.suite() + "/") + Cost.name();
}

Error insertProgramCosts(Transaction &Tx, RunId Run, const v1::Report &Report) {
  std::vector<Tuple> Costs;
  for (const bool Executed : {false, true})
    for (const v1::Comparison &Cost :
         Executed ? Report.execution() : Report.programs())
      Costs.push_back({Cost.target(), getProgramName(Cost), Cost.config(),
                       Executed, Cost.change_percent(), Cost.margin_percent(),
                       Cost.verdict()});
  if (Costs.empty())
    return Error::success();
  return execute(Tx, ResultSql["insert_program_costs"],
                 transposeTuples(Run, std::move(Costs)));
}

} // namespace

void completeSkipReasons(v1::TaskResult &Result) {
  if (Result.has_plan())
    for (v1::SkippedCase &Case :
         *Result.mutable_plan()->mutable_case_list()->mutable_skipped())
      Case.set_skip_reason(
          completeSkipReason(Case.skip_reason(), *Case.mutable_reason()));
  if (!Result.has_batch())
    return;
  for (v1::CaseResult &Case : *Result.mutable_batch()->mutable_results()) {
    Case.set_untimed_code(completeSkipReason(Case.untimed_code(),
                                             *Case.mutable_untimed_reason()));
    Case.set_not_run_code(completeSkipReason(Case.not_run_code(),
                                             *Case.mutable_not_run_reason()));
  }
}

Error writeResult(Transaction &Tx, const TaskRecord &Task,
                  const v1::TaskResult &Result) {
  v1::TaskResult WithoutTexts;
  if (Result.has_batch()) {
    WithoutTexts = Result;
    RETURN_IF_ERROR(writeCases(Tx, Task, *WithoutTexts.mutable_batch()));
  }
  return execute(Tx, ResultSql["insert_result"],
                 {Task.Id, Value::fromMessage(Result.has_batch() ? WithoutTexts
                                                                 : Result)});
}

Expected<std::optional<v1::TaskResult>> readResult(Session &Db, TaskId Id) {
  return selectOne(Db, ResultSql["read_result"], {Id}, [](Row &Fields) {
    auto Result = Fields.get<v1::TaskResult>("result");
    completeSkipReasons(Result);
    return Result;
  });
}

Expected<std::optional<TaskId>> findPlanTask(Session &Db, RunId Run) {
  return selectOne(Db, ResultSql["find_plan"], {Run}, readColumn<TaskId>("id"));
}

Expected<v1::Plan> readPlan(Session &Db, RunId Run) {
  ASSIGN_OR_RETURN(const auto Task, findPlanTask(Db, Run));
  std::optional<v1::TaskResult> Result;
  if (Task)
    RETURN_IF_ERROR(readResult(Db, *Task).moveInto(Result));
  if (!Result)
    return createInvalidStateError(
        runName(Run) +
        " has no compilers or cases; choose a run that has been prepared");
  return std::move(*Result->mutable_plan());
}

Expected<std::vector<TaskId>> findMeasurements(Session &Db, RunId Run,
                                               Priority MaxPriority) {
  return selectAll(Db, ResultSql["find_measurements"],
                   {Run, std::to_underlying(MaxPriority)},
                   readColumn<TaskId>("id"));
}

Expected<std::optional<TaskId>> findNextMeasurement(Session &Db, RunId Run,
                                                    TaskId MinId) {
  return selectOne(Db, ResultSql["find_next_measurement"], {Run, MinId},
                   readColumn<TaskId>("id"));
}

Expected<std::vector<Keyed<v1::Diff>>> selectDiffs(Session &Db,
                                                   DiffQuery &Query) {
  return selectAll(Db, ResultSql["select_diffs"],
                   {Query.Run, Value::fromRange(Query.Kinds),
                    Value::fromRange(Query.Targets),
                    Query.PathGlob.empty() ? "" : toRegex(Query.PathGlob),
                    std::min<int64_t>(Query.AfterKey, INT32_MAX), Query.Limit,
                    Query.WithTexts, Query.MaxBytes, Query.TotalCount,
                    Query.CaseName, Query.SearchText},
                   [&](Row &Fields) {
                     Query.TotalCount = Fields.get<int64_t>("total");
                     Keyed Diff{Fields.get<int64_t>("case_index"),
                                Fields.get<v1::Diff>("summary")};
                     if (const auto Texts =
                             Fields.getOptional<v1::Diff>("texts"))
                       Diff.Item.MergeFrom(*Texts);
                     return Diff;
                   });
}

Expected<std::vector<Keyed<v1::Omission>>>
selectOmissions(Session &Db, RunId Run, int64_t AfterKey, int Limit) {
  return selectAll(
      Db, ResultSql["select_omissions"],
      {Run, std::min<int64_t>(AfterKey, INT32_MAX), Limit}, [](Row &Fields) {
        v1::Omission Omission;
        Omission.set_case_name(Fields.get<std::string>("case_name"));
        Omission.set_target(Fields.get<std::string>("target"));
        Omission.set_reason(Fields.get<std::string>("reason"));
        Omission.set_skip_reason(Fields.get<v1::SkipReason>("skip_reason"));
        Omission.set_detail(Fields.get<std::string>("detail"));
        Omission.set_ran(Fields.get<bool>("ran"));
        return Keyed{Fields.get<int64_t>("position"), Omission};
      });
}

Error writeSkipped(Transaction &Tx, RunId Run, const v1::Plan &Plan) {
  std::vector<Tuple> Omissions;
  int Position = Plan.case_list().cases_size();
  for (const v1::SkippedCase &Case : Plan.case_list().skipped())
    Omissions.push_back({Position++, Case.name(), Case.target(), Case.reason(),
                         Case.detail(), false, Case.skip_reason()});
  return insertOmissions(Tx, Run, std::move(Omissions));
}

Error writeAnswer(Session &Db, RunId Run, const v1::Report &Report) {
  const v1::RunAnswer Answer = cli::createRunAnswer(Report);
  std::vector<Value> Verdicts;
  for (const int Verdict : Answer.verdicts())
    Verdicts.emplace_back(v1::RunVerdict(Verdict));
  return execute(Db, ResultSql["write_answer"],
                 {Run, Value::fromMessage(Answer), Value::fromArray(Verdicts)});
}

Error writeReport(Transaction &Tx, RunId Run, v1::Report Report) {
  if (const int Extra = Report.diffs_size() - DiffsInReport; Extra > 0)
    Report.mutable_diffs()->DeleteSubrange(DiffsInReport, Extra);
  RETURN_IF_ERROR(execute(Tx, ResultSql["write_report"],
                          {Run, Report.partial(), Report.environment().digest(),
                           Report.toolchain().recipe_digest(),
                           Value::fromMessage(Report)}));
  RETURN_IF_ERROR(writeAnswer(Tx, Run, Report));
  if (Report.partial())
    return Error::success();

  RETURN_IF_ERROR(insertProgramCosts(Tx, Run, Report));
  std::vector<Tuple> Costs;
  const auto Add = [&](const v1::Comparison &Cost) {
    Costs.push_back({Cost.target(), Cost.name(), Cost.suite(), Cost.base(),
                     Cost.head(), Cost.change_percent(), Cost.margin_percent(),
                     Cost.verdict()});
  };
  Add(Report.total());
  for_each(Report.targets(), Add);
  for_each(Report.suites(), Add);
  for_each(Report.passes(), Add);
  return execute(Tx, ResultSql["insert_pass_costs"],
                 transposeTuples(Run, std::move(Costs)));
}

Expected<v1::Report> readReport(Session &Db, const RunRecord &Run) {
  ASSIGN_OR_RETURN(auto Stored,
                   selectOne(Db, ResultSql["read_report"], {Run.Source},
                             readColumn<v1::Report>("report")));
  if (!Stored)
    return createInvalidStateError(
        runName(Run.Id) + " has no report" +
        (Run.At < Stage::Succeeded
             ? " yet; wait for it"
             : ", as it did not succeed; submit it again"));
  v1::Report Report = std::move(*Stored);
  v1::Coverage &Coverage = *Report.mutable_coverage();
  for (auto *Counts : {Coverage.mutable_not_applicable(),
                       Coverage.mutable_not_run(), Coverage.mutable_untimed()})
    for (v1::ReasonCount &Count : *Counts)
      Count.set_skip_reason(
          completeSkipReason(Count.skip_reason(), *Count.mutable_reason()));
  Report.set_run(runName(Run.Id));
  *Report.mutable_submission() = Run.Submission;
  return Report;
}

} // namespace regbench
