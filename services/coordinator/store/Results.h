// Stored results: packed per task, with tables for what is listed or summed.

#ifndef REGBENCH_SERVICES_COORDINATOR_STORE_RESULTS_H
#define REGBENCH_SERVICES_COORDINATOR_STORE_RESULTS_H

#include "services/coordinator/store/Tasks.h"

#include "regbench/v1/report.pb.h"
#include "regbench/v1/run_service.pb.h"

namespace regbench {

/// Derives each skip reason of \p Result from its description if it has only
/// that, as results of earlier releases do, and otherwise sets the description.
void completeSkipReasons(v1::TaskResult &Result);

/// Stores a well-formed result, with its diffs and omissions.
llvm::Error writeResult(Transaction &Tx, const TaskRecord &Task,
                        const v1::TaskResult &Result);

/// Nothing if the task has no result.
llvm::Expected<std::optional<v1::TaskResult>> readResult(Session &Db,
                                                         TaskId Id);

/// The task whose result is the run's plan. Nothing if it has no plan.
llvm::Expected<std::optional<TaskId>> findPlanTask(Session &Db, RunId Run);

/// An InvalidState error if the run has no plan.
llvm::Expected<v1::Plan> readPlan(Session &Db, RunId Run);

/// The tasks of up to \p MaxPriority that have stored costs or timings.
llvm::Expected<std::vector<TaskId>> findMeasurements(Session &Db, RunId Run,
                                                     Priority MaxPriority);

/// The first task from \p MinId on that has stored costs.
llvm::Expected<std::optional<TaskId>>
findNextMeasurement(Session &Db, RunId Run, TaskId MinId);

struct DiffQuery {
  RunId Run = 0;
  /// Each filter is empty to match everything.
  std::vector<v1::DiffKind> Kinds;
  std::vector<std::string> Targets;
  std::string PathGlob, CaseName, SearchText;
  bool WithTexts = true;
  int64_t AfterKey = -1;
  int Limit = 0;
  /// Past this many stored bytes, only one further diff is returned.
  size_t MaxBytes = 0;
  /// The number of matching diffs, which selectDiffs counts if it is 0.
  int64_t TotalCount = 0;
};

/// Most serious first.
llvm::Expected<std::vector<Keyed<v1::Diff>>> selectDiffs(Session &Db,
                                                         DiffQuery &Query);

llvm::Expected<std::vector<Keyed<v1::Omission>>>
selectOmissions(Session &Db, RunId Run, int64_t AfterKey, int Limit);

/// Lists the cases that \p Plan skips among the run's omissions.
llvm::Error writeSkipped(Transaction &Tx, RunId Run, const v1::Plan &Plan);

/// Stores the answer of \p Report, which lists of runs show and filter by.
llvm::Error writeAnswer(Session &Db, RunId Run, const v1::Report &Report);

/// Replaces the run's report. A final one also fills the table of pass costs.
llvm::Error writeReport(Transaction &Tx, RunId Run, v1::Report Report);

/// An InvalidState error if there is none.
llvm::Expected<v1::Report> readReport(Session &Db, const RunRecord &Run);

} // namespace regbench

#endif
