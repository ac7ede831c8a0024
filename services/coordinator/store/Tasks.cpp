#include "services/coordinator/store/Tasks.h"

#include "services/coordinator/store/Sql.h"

using namespace llvm;
using namespace regbench::sql;

namespace regbench {

static constexpr File TaskSql = {
#include "services/coordinator/store/Tasks.sql.inc"
};

static v1::Lease decodeLease(Row &Fields) {
  v1::Lease Lease;
  Lease.set_task_id(Fields.get<TaskId>("id"));
  Lease.set_generation(Fields.get<int64_t>("generation"));
  return Lease;
}

QueuedTask taskOf(const v1::Plan &Plan) {
  QueuedTask Task;
  *Task.Spec.mutable_toolchain() = Plan.toolchain();
  *Task.Spec.mutable_environment() = Plan.environment();
  return Task;
}

Expected<TaskId> enqueue(Session &Db, RunId Run, ArrayRef<QueuedTask> Tasks) {
  if (Tasks.empty())
    return 0;
  std::vector<Tuple> Tuples;
  for (const QueuedTask &Task : Tasks)
    Tuples.push_back({v1::Task::descriptor()
                          ->FindFieldByNumber(Task.Spec.work_case())
                          ->name(),
                      std::to_underlying(Task.Urgency),
                      Task.Spec.environment().digest(), Task.Millis,
                      Task.Losses, Value::fromMessage(Task.Spec)});
  ASSIGN_OR_RETURN(const auto Ids,
                   selectAll(Db, TaskSql["insert_tasks"],
                             transposeTuples(Run, std::move(Tuples)),
                             readColumn<TaskId>("id")));
  return Ids.front();
}

Expected<std::optional<LeasedTask>>
leaseTask(Session &Db, StringRef Worker, ArrayRef<std::string> Environments,
          std::chrono::milliseconds Duration) {
  return selectOne(
      Db, TaskSql["lease_task"],
      {Worker, Value::fromRange(Environments), Duration}, [](Row &Fields) {
        LeasedTask Leased{decodeLease(Fields), Fields.get<v1::Task>("spec")};
        *Leased.Task.mutable_submission() =
            Fields.get<v1::Submission>("submission");
        Leased.Task.set_submitter(Fields.get<std::string>("submitter"));
        Leased.Task.set_run(runName(Fields.get<RunId>("run_id")));
        return Leased;
      });
}

Error extendLease(Session &Db, const v1::Lease &Lease,
                  std::chrono::milliseconds Duration,
                  const v1::Progress &Progress) {
  constexpr size_t MaxActivityBytes = 1024;
  const uint64_t Total = std::min<uint64_t>(Progress.total(), INT64_MAX);
  const v1::BuildEstimate &Estimate = Progress.build_estimate();
  ASSIGN_OR_RETURN(
      const bool Extended,
      hasRow(
          Db, TaskSql["extend_lease"],
          {Lease.task_id(), Lease.generation(), Duration,
           StringRef(Progress.activity()).take_front(MaxActivityBytes),
           std::min(Progress.done(), Total), Total, Estimate.unit_count(),
           std::clamp<int64_t>(Estimate.duration().seconds(), 0, INT32_MAX)}));
  return Extended ? Error::success() : leaseLost();
}

Error releaseTask(Session &Db, const v1::Lease &Lease) {
  return execute(Db, TaskSql["release_task"],
                 {Lease.task_id(), Lease.generation()});
}

Error releaseAllTasks(Session &Db) {
  return execute(Db, TaskSql["release_all_tasks"]);
}

Expected<std::vector<v1::Lease>> findExpiredLeases(Session &Db) {
  return selectAll(Db, TaskSql["find_expired_leases"], {}, decodeLease);
}

Error leaseLost() {
  return createInvalidStateError(
      "the lease is lost: it ran out, or its run has ended");
}

Expected<TaskRecord> readTask(Session &Db, TaskId Id) {
  const auto Decode = [&](Row &Fields) {
    return TaskRecord{{.Spec = Fields.get<v1::Task>("spec"),
                       .Urgency = Priority(Fields.get<int64_t>("priority")),
                       .Millis = Fields.get<int64_t>("millis"),
                       .Losses = Fields.get<int64_t>("losses"),
                       .Failures = Fields.get<int64_t>("failures")},
                      Id,
                      Fields.get<RunId>("run_id"),
                      Fields.getOptional<std::string>("worker").value_or("")};
  };
  ASSIGN_OR_RETURN(auto Task,
                   selectOne(Db, TaskSql["read_task"], {Id}, Decode));
  if (!Task)
    return leaseLost();
  return std::move(*Task);
}

Expected<LeaseState> lockLease(Transaction &Tx, TaskRecord &Task,
                               const v1::Lease &Lease) {
  const RunId LockedRun = Task.Run;
  RETURN_IF_ERROR(lockRun(Tx, LockedRun).takeError());
  const auto Decode = [&](Row &Fields) {
    Task.Run = Fields.get<RunId>("run_id");
    if (Fields.get<bool>("answered"))
      return LeaseState::Answered;
    if (!Fields.get<bool>("current"))
      return LeaseState::Lost;
    return Fields.get<bool>("unexpired") ? LeaseState::Held
                                         : LeaseState::Expired;
  };
  ASSIGN_OR_RETURN(const auto State,
                   selectOne(Tx, TaskSql["lock_lease"],
                             {Lease.task_id(), Lease.generation()}, Decode));
  if (Task.Run != LockedRun)
    RETURN_IF_ERROR(lockRun(Tx, Task.Run).takeError());
  return State.value_or(LeaseState::Lost);
}

Error markAnswered(Transaction &Tx, TaskId Id) {
  return execute(Tx, TaskSql["mark_answered"], {Id});
}

Expected<bool> recordFailure(Transaction &Tx, TaskId Id, StringRef Message) {
  return selectValue(Tx, TaskSql["record_failure"], {Id, Message},
                     readColumn<bool>("has_untried_worker"));
}

Error requeueTask(Transaction &Tx, const TaskRecord &Task,
                  std::chrono::milliseconds Delay) {
  return execute(Tx, TaskSql["requeue_task"],
                 {Task.Id, Task.Losses, Task.Failures, Delay});
}

Error closeTask(Transaction &Tx, TaskId Id) {
  return execute(Tx, TaskSql["close_task"], {Id});
}

Error deleteTask(Session &Db, TaskId Id) {
  return execute(Db, TaskSql["delete_task"], {Id});
}

Expected<bool> isTaskQueued(Session &Db, TaskId Id) {
  return hasRow(Db, TaskSql["is_queued"], {Id});
}

Expected<bool> hasOpenTasks(Session &Db, RunId Run) {
  return hasRow(Db, TaskSql["has_open_tasks"], {Run});
}

} // namespace regbench
