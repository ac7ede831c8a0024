// The queue of tasks, and leases on them.

#ifndef REGBENCH_SERVICES_COORDINATOR_STORE_TASKS_H
#define REGBENCH_SERVICES_COORDINATOR_STORE_TASKS_H

#include "services/coordinator/store/Runs.h"

#include "regbench/v1/task.pb.h"

#include <optional>

namespace regbench {

using TaskId = int64_t;

struct QueuedTask {
  /// Without `run` and `submission`, which a lease adds.
  v1::Task Spec;
  Priority Urgency = Priority::Normal;
  /// Its share of the run's progress.
  int64_t Millis = 0;
  /// Leases that ran out, and attempts that reported a failure.
  int64_t Losses = 0;
  int64_t Failures = 0;
};

struct TaskRecord : QueuedTask {
  TaskId Id = 0;
  RunId Run = 0;
  /// The holder of its latest lease.
  std::string Worker;
};

/// A task for the workers that have the environment of \p Plan.
QueuedTask taskOf(const v1::Plan &Plan);

/// Tasks of one priority are leased in the order given. Gives the first's id.
llvm::Expected<TaskId> enqueue(Session &Db, RunId Run,
                               llvm::ArrayRef<QueuedTask> Tasks);

struct LeasedTask {
  v1::Lease Lease;
  v1::Task Task;
};

llvm::Expected<std::optional<LeasedTask>>
leaseTask(Session &Db, llvm::StringRef Worker,
          llvm::ArrayRef<std::string> Environments,
          std::chrono::milliseconds Duration);

/// Gives leaseLost unless \p Lease is held.
llvm::Error extendLease(Session &Db, const v1::Lease &Lease,
                        std::chrono::milliseconds Duration,
                        const v1::Progress &Progress);

/// Queues the task again without counting the attempt, if \p Lease is current.
llvm::Error releaseTask(Session &Db, const v1::Lease &Lease);
llvm::Error releaseAllTasks(Session &Db);

llvm::Expected<std::vector<v1::Lease>> findExpiredLeases(Session &Db);

/// The error for a lease that is no longer held.
llvm::Error leaseLost();

/// The spec of a closed task is empty. Gives leaseLost if there is no task.
llvm::Expected<TaskRecord> readTask(Session &Db, TaskId Id);

enum class LeaseState { Held, Expired, Answered, Lost };

/// Locks \p Task and its run, and judges \p Lease on the database's clock. It
/// updates Task.Run, since another run may have taken the task over.
llvm::Expected<LeaseState> lockLease(Transaction &Tx, TaskRecord &Task,
                                     const v1::Lease &Lease);

/// From now on, lockLease gives Answered for the task's current lease.
llvm::Error markAnswered(Transaction &Tx, TaskId Id);

/// Records that the task's worker failed with \p Message. Returns whether a
/// live worker that has not failed could take the task.
llvm::Expected<bool> recordFailure(Transaction &Tx, TaskId Id,
                                   llvm::StringRef Message);

/// Stores the counts of attempts in \p Task, and queues it after \p Delay.
llvm::Error requeueTask(Transaction &Tx, const TaskRecord &Task,
                        std::chrono::milliseconds Delay);
llvm::Error closeTask(Transaction &Tx, TaskId Id);
llvm::Error deleteTask(Session &Db, TaskId Id);

llvm::Expected<bool> isTaskQueued(Session &Db, TaskId Id);
/// Interactive tasks do not count.
llvm::Expected<bool> hasOpenTasks(Session &Db, RunId Run);

} // namespace regbench

#endif
