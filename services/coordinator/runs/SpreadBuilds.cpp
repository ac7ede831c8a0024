#include "services/coordinator/runs/SpreadBuilds.h"

#include "services/coordinator/store/Builds.h"
#include "support/Bytes.h"
#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench {

/// A build has a batch for each TableGen, side and baseline, with and without
/// assertions.
constexpr int MaxDelegatedBatches = 24;
constexpr int MaxOfferedBaselines = 8;
/// More tasks shorten the wait for the last one, and each costs about a second.
constexpr uint64_t TasksPerWorker = 8, MinActionsPerTask = 4,
                   MaxTaskCount = 512;

Error describeFleet(Session &Db, ArrayRef<std::string> Environments,
                    v1::PrepareTask &Preparation) {
  ASSIGN_OR_RETURN(const int64_t WorkerCount, countWorkers(Db, Environments));
  Preparation.set_may_delegate(WorkerCount > 1 &&
                               Preparation.delegated_batch_keys_size() <
                                   MaxDelegatedBatches);
  ASSIGN_OR_RETURN(const auto Baselines,
                   findRecentBaselines(Db, MaxOfferedBaselines));
  Preparation.mutable_baselines()->Assign(Baselines.begin(), Baselines.end());
  return Error::success();
}

Error startBuildTasks(Transaction &Tx, TaskRecord Preparation,
                      const v1::BuildRequest &Request) {
  ASSIGN_OR_RETURN(const int64_t WorkerCount,
                   countWorkers(Tx, Request.environment_digest()));
  const uint64_t ActionCount = Request.action_count();
  const uint64_t TaskCount = std::clamp<uint64_t>(
      std::min(WorkerCount * TasksPerWorker, ActionCount / MinActionsPerTask),
      1, MaxTaskCount);
  // A batch has its largest source files first, so later tasks get more
  // actions.
  const auto GetBeginIndex = [&](uint64_t TaskIndex) {
    return TaskIndex + (ActionCount - TaskCount) * TaskIndex *
                           (TaskIndex + TaskCount) /
                           (2 * TaskCount * TaskCount);
  };
  std::vector<QueuedTask> Tasks(TaskCount);
  for (const auto &[Index, Task] : enumerate(Tasks)) {
    Task.Spec.mutable_environment()->set_digest(Request.environment_digest());
    v1::BuildTask &Build = *Task.Spec.mutable_build();
    *Build.mutable_request() = Request;
    Build.set_begin_index(GetBeginIndex(Index));
    Build.set_end_index(GetBeginIndex(Index + 1));
  }
  RETURN_IF_ERROR(enqueue(Tx, Preparation.Run, Tasks).takeError());
  Preparation.Spec.mutable_prepare()->add_delegated_batch_keys(
      Request.batch_key());
  return suspendPreparation(Tx, Preparation, Request);
}

Error finishBuildTask(Transaction &Tx, const TaskRecord &Task,
                      const v1::TaskResult &Result) {
  if (Result.has_failure())
    return closeBuildTasks(Tx, Task.Run);
  ASSIGN_OR_RETURN(std::optional<TaskRecord> Preparation,
                   findPreparation(Tx, Task.Run));
  if (Preparation) {
    Preparation->Spec.mutable_prepare()->add_results_digests(
        Result.results_digest());
    RETURN_IF_ERROR(advancePreparation(Tx, *Preparation,
                                       Task.Spec.build().end_index() -
                                           Task.Spec.build().begin_index()));
  }
  return closeTask(Tx, Task.Id);
}

Error recordBaselines(Transaction &Tx, const v1::Plan &Plan) {
  for (const v1::BaselineInfo *Info :
       {&Plan.toolchain().baseline(), &Plan.toolchain().assertions_baseline()})
    if (isDigest(Info->results_digest()) && all_of(Info->commit(), isHexDigit))
      RETURN_IF_ERROR(recordBaseline(Tx, *Info));
  return Error::success();
}

} // namespace regbench
