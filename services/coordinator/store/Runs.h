// Stored runs.

#ifndef REGBENCH_SERVICES_COORDINATOR_STORE_RUNS_H
#define REGBENCH_SERVICES_COORDINATOR_STORE_RUNS_H

#include "services/coordinator/store/Database.h"

#include "regbench/v1/run.pb.h"

#include <chrono>

namespace regbench {

using RunId = int64_t;

/// docs/coordinator.md draws how a run moves between these.
enum class Stage {
  Preparing,
  Planned,
  Following,
  Measuring,
  Confirming,
  Succeeded,
  Failed,
  Cancelled
};

/// Of a task. The values are stored.
enum class Priority {
  /// A client is waiting. The task is no part of its run's progress.
  Interactive = 0,
  /// The run is woken when these are done, for an early report.
  Sample = 1,
  Normal = 2
};

struct RunRecord {
  RunId Id;
  Stage At;
  v1::Submission Submission;
  /// The run that holds the results: this one, or one that answers it.
  RunId Source;
  int64_t Wakes;
  int64_t WakesHandled;
  /// How many times tasks have been queued for it since its plan.
  int64_t Rounds;
  /// How many times its tasks have been replaced.
  int64_t Restarts;
  bool Pruned;
  ErrorDetails Failure;
};

std::string runName(RunId Id);
llvm::Expected<RunId> parseRunName(llvm::StringRef Name);

/// Both give a NotFound error if there is no such run.
llvm::Expected<RunRecord> readRun(Session &Db, RunId Id);
llvm::Expected<v1::Run> describeRun(Session &Db, RunId Id);

/// An InvalidState error if its cases and diffs have been pruned.
llvm::Expected<RunRecord> readWholeRun(Session &Db, llvm::StringRef Name);

struct RunFilter {
  RunId OldestId = 1, NewestId = INT64_MAX;
  /// As in ListRunsRequest.
  std::string Branch, Submitter;
  std::vector<v1::RunState> States;
  std::vector<v1::RunVerdict> Verdicts;
  bool OmitHistory = false;
  /// Match only the runs whose sides are unpatched commits of one of Remotes.
  bool OnlyPushed = false;
  std::vector<std::string> Remotes;
};

/// The newest \p Limit runs that match \p Filter.
llvm::Expected<std::vector<v1::Run>>
describeRuns(Session &Db, const RunFilter &Filter, int Limit);

/// Locks a run until the transaction ends, and says whether it is unfinished. A
/// transaction locks a run before any of its tasks.
llvm::Expected<bool> lockRun(Transaction &Tx, RunId Id);

/// Ends a run and withdraws its tasks, unless it has ended.
llvm::Error endRun(Transaction &Tx, RunId Id, Stage End,
                   const ErrorDetails &Reason = {});

/// Deletes a locked run's tasks and results, and returns it to
/// Stage::Preparing.
llvm::Error resetRun(Transaction &Tx, RunId Id);

/// The runs with an event that has not been handled.
llvm::Expected<std::vector<RunId>> findDueRuns(Session &Db);

/// The runs whose queued tasks need an environment that no live worker has, and
/// that none has had for \p GracePeriod. \p Only restricts the search to one
/// run.
llvm::Expected<std::vector<RunId>>
findStrandedRuns(Session &Db, std::chrono::milliseconds GracePeriod,
                 std::optional<RunId> Only = std::nullopt);

/// False if another transaction is advancing the run.
llvm::Expected<bool> claimRun(Transaction &Tx, RunId Id);

/// Locks \p Run and marks its events as handled. False, with no change, if it
/// has ended or restarted since it was read.
llvm::Expected<bool> markHandled(Transaction &Tx, const RunRecord &Run);

/// Runs with an equal \p PlanKey have equal results.
llvm::Error markPlanned(Transaction &Tx, RunId Id, llvm::StringRef PlanKey);
llvm::Error forbidReuse(Transaction &Tx, RunId Id);

/// Starts a round of tasks whose estimates add up to \p TotalMillis.
llvm::Error beginRound(Transaction &Tx, RunId Id, Stage Next,
                       llvm::StringRef Activity, int64_t TotalMillis);

/// Adds a closed task to the run's progress, and makes the run due if it has no
/// open task of up to \p TaskPriority.
llvm::Error recordTaskClosed(Transaction &Tx, RunId Id, int64_t Millis,
                             Priority TaskPriority);

/// A run whose end is to be posted to the webhook. It is returned again in a
/// minute, unless markAnnounced is called.
llvm::Expected<std::optional<RunId>> claimAnnouncement(Session &Db);
llvm::Error markAnnounced(Session &Db, RunId Id);

/// Prunes some of the runs that ended over \p Days days ago. False if none is
/// left.
llvm::Expected<bool> pruneRuns(Session &Db, unsigned Days);

} // namespace regbench

#endif
