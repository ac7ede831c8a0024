#include "services/coordinator/runs/Attempts.h"

#include "services/coordinator/runs/Batching.h"
#include "services/coordinator/runs/ResultChecks.h"
#include "services/coordinator/runs/Reuse.h"
#include "services/coordinator/runs/SpreadBuilds.h"
#include "services/coordinator/runs/Submit.h"
#include "services/coordinator/store/Results.h"
#include "services/coordinator/store/Workers.h"

#include <spdlog/spdlog.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace regbench {
namespace {

/// Attempts end at the first count if no other worker is left to try, and
/// always at the second.
constexpr int MaxFailures = 3, MaxFleetFailures = 12;
constexpr int MaxRestarts = 12;
constexpr int MaxLosses = 4;
constexpr int LossesBeforeSplit = 2;
constexpr size_t MaxMessageBytes = 64 << 10;

/// Closes a task, and wakes its run if the run was waiting only for it.
Error finish(Transaction &Tx, const TaskRecord &Task) {
  RETURN_IF_ERROR(closeTask(Tx, Task.Id));
  if (Task.Urgency == Priority::Interactive || Task.Spec.has_prepare())
    return Error::success();
  return recordTaskClosed(Tx, Task.Run, Task.Millis, Task.Urgency);
}

Error succeed(Transaction &Tx, const TaskRecord &Task,
              const v1::TaskResult &Result) {
  if (Task.Spec.has_build())
    return finishBuildTask(Tx, Task, Result);
  if (Result.has_build_request())
    return startBuildTasks(Tx, Task, Result.build_request());
  RETURN_IF_ERROR(writeResult(Tx, Task, Result));
  if (Result.has_plan()) {
    RETURN_IF_ERROR(recordBaselines(Tx, Result.plan()));
    ASSIGN_OR_RETURN(const RunRecord Run, readRun(Tx, Task.Run));
    RETURN_IF_ERROR(
        markPlanned(Tx, Task.Run, planKey(Run.Submission, Result.plan())));
  }
  return finish(Tx, Task);
}

v1::TaskResult createFailure(v1::ErrorCode Code, const std::string &Message) {
  v1::TaskResult Result;
  Result.mutable_failure()->set_code(Code);
  Result.mutable_failure()->set_message(Message);
  return Result;
}

Error giveUp(Transaction &Tx, const TaskRecord &Task,
             const v1::TaskResult &Result) {
  if (Task.Urgency == Priority::Interactive || Task.Spec.has_build())
    return succeed(Tx, Task, Result);
  // The counts stand without their confirmation.
  if (Task.Spec.has_confirm() && !Result.failure().permanent()) {
    RETURN_IF_ERROR(forbidReuse(Tx, Task.Run));
    return finish(Tx, Task);
  }
  return endRun(Tx, Task.Run, Stage::Failed,
                {Result.failure().code(),
                 Result.failure().message().substr(0, MaxMessageBytes)});
}

Error fail(Transaction &Tx, TaskRecord Task, const v1::TaskResult &Result) {
  const v1::ErrorCode Code = Result.failure().code();
  if (isSubmissionFault(Code))
    return giveUp(Tx, Task, Result);
  const std::string Message =
      "worker " + Task.Worker + ": " + Result.failure().message();
  const std::string Summary =
      StringRef(Message).split('\n').first.take_front(2000).str();
  spdlog::warn("task {} of {} failed on {}", Task.Id, runName(Task.Run),
               Summary);
  ASSIGN_OR_RETURN(const bool HasUntriedWorker,
                   recordFailure(Tx, Task.Id, Summary));
  ++Task.Failures;

  if (Code == v1::ERROR_CODE_ENVIRONMENT_CHANGED) {
    ASSIGN_OR_RETURN(const RunRecord Run, readRun(Tx, Task.Run));
    if (Task.Urgency == Priority::Interactive || Run.Restarts >= MaxRestarts)
      return giveUp(Tx, Task, createFailure(Code, Message));
    if (!HasUntriedWorker)
      return restartRun(Tx, Task.Run);
  }
  // A worker exits when its toolchain is broken, so the task waits for another.
  // A base that does not build fails in the same way on the same worker.
  const int Limit =
      Code == v1::ERROR_CODE_BASE_BUILD_FAILED
          ? (HasUntriedWorker ? MaxFailures : 1)
      : HasUntriedWorker || Code == v1::ERROR_CODE_WORKER_TOOLCHAIN
          ? MaxFleetFailures
          : MaxFailures;
  if (Task.Failures >= Limit)
    return giveUp(Tx, Task, createFailure(Code, Message));
  return requeueTask(Tx, Task, Task.Failures * 250ms);
}

/// Reports the only case of \p Task as left out.
Error abandonCase(Transaction &Tx, const TaskRecord &Task) {
  v1::TaskResult Result;
  v1::CaseResult &Case = *Result.mutable_batch()->add_results();
  Case.set_case_index(Task.Spec.measure().case_indexes(0));
  if (isFirstMeasurement(Task.Spec))
    Case.set_not_run_code(v1::SKIP_REASON_WORKERS_LOST);
  else
    Case.set_untimed_code(v1::SKIP_REASON_WORKERS_LOST);
  completeSkipReasons(Result);
  RETURN_IF_ERROR(forbidReuse(Tx, Task.Run));
  return succeed(Tx, Task, Result);
}

Error lose(Transaction &Tx, TaskRecord Task) {
  RETURN_IF_ERROR(markWorkerDisconnected(Tx, Task.Worker));
  const int64_t Losses = ++Task.Losses;
  if (Task.Spec.has_measure() && Task.Spec.cases_size() > 1 &&
      Losses >= LossesBeforeSplit) {
    RETURN_IF_ERROR(enqueue(Tx, Task.Run, splitBatch(Task)).takeError());
    return closeTask(Tx, Task.Id);
  }
  if (Losses < MaxLosses)
    return requeueTask(Tx, Task, 0ms);
  if (Task.Spec.has_measure())
    return abandonCase(Tx, Task);
  return giveUp(
      Tx, Task,
      createFailure(v1::ERROR_CODE_WORKER_LOST,
                    "the task lost its worker " + std::to_string(Losses) +
                        " times; check the workers' logs and memory"));
}

/// Runs \p Body, with the run and the task locked, if \p Lease is in the state
/// \p Wanted. Gives the state that it was in.
Expected<LeaseState> fenced(Database &Db, TaskRecord &Task,
                            const v1::Lease &Lease, LeaseState Wanted,
                            function_ref<Error(Transaction &)> Body) {
  LeaseState State = LeaseState::Lost;
  RETURN_IF_ERROR(Db.transact([&](Transaction &Tx) -> Error {
    ASSIGN_OR_RETURN(State, lockLease(Tx, Task, Lease));
    return State == Wanted ? Body(Tx) : Error::success();
  }));
  return State;
}

} // namespace

Error acceptResult(Database &Db, Metrics &Meters, const v1::Lease &Lease,
                   v1::TaskResult Result) {
  // A task does not change while a lease on it is held, so it is read and the
  // result is checked before anything is locked.
  ASSIGN_OR_RETURN(TaskRecord Task, readTask(Db, Lease.task_id()));
  std::string Flaw = toString(normalize(Task.Spec, Result));
  if (!Flaw.empty()) {
    Flaw = "a worker sent a malformed result (" + Flaw +
           "); check that it runs the coordinator's version of regbench";
    Result = createFailure(v1::ERROR_CODE_WORKER_FAILED, Flaw);
  }
  const auto Store = [&](Transaction &Tx) -> Error {
    if (Flaw.empty())
      RETURN_IF_ERROR(markAnswered(Tx, Task.Id));
    return Result.has_failure() ? fail(Tx, Task, Result)
                                : succeed(Tx, Task, Result);
  };
  ASSIGN_OR_RETURN(const LeaseState State,
                   fenced(Db, Task, Lease, LeaseState::Held, Store));
  if (State == LeaseState::Answered)
    return Error::success();
  if (State != LeaseState::Held)
    return leaseLost();
  if (Task.Spec.has_prepare() && !Result.has_build_request())
    Meters.countBuild(!Result.has_failure());
  Meters.countAttempt(Result.has_failure() ? Attempt::Failed : Attempt::Stored,
                      Result.batch().results_size());
  return Flaw.empty() ? Error::success() : inputError(Flaw);
}

Error expireLeases(Database &Db, Metrics &Meters) {
  ASSIGN_OR_RETURN(const auto Expired, findExpiredLeases(Db));
  for (const v1::Lease &Lease : Expired) {
    ASSIGN_OR_RETURN(TaskRecord Task, readTask(Db, Lease.task_id()));
    ASSIGN_OR_RETURN(const LeaseState State,
                     fenced(Db, Task, Lease, LeaseState::Expired,
                            [&](Transaction &Tx) { return lose(Tx, Task); }));
    if (State == LeaseState::Expired)
      Meters.countAttempt(Attempt::Lost, 0);
  }
  return Error::success();
}

} // namespace regbench
