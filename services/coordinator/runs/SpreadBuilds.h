// Spreads a run's compilations over the workers.
//
// The PrepareTask answers with a BuildRequest and waits in the queue while the
// BuildTasks run. It is then leased again with their results, and compiles what
// they have not delivered. So a BuildTask never fails a run.

#ifndef REGBENCH_SERVICES_COORDINATOR_RUNS_SPREADBUILDS_H
#define REGBENCH_SERVICES_COORDINATOR_RUNS_SPREADBUILDS_H

#include "services/coordinator/store/Tasks.h"

namespace regbench {

/// Tells a PrepareTask, leased to a worker that offers \p Environments, what
/// the fleet can do for it.
llvm::Error describeFleet(Session &Db, llvm::ArrayRef<std::string> Environments,
                          v1::PrepareTask &Preparation);

/// Queues the tasks of \p Request, which is the answer to \p Preparation.
llvm::Error startBuildTasks(Transaction &Tx, TaskRecord Preparation,
                            const v1::BuildRequest &Request);

/// Closes the BuildTask \p Task. If \p Result is a failure, it closes the
/// others too.
llvm::Error finishBuildTask(Transaction &Tx, const TaskRecord &Task,
                            const v1::TaskResult &Result);

/// Offers the cached baselines of \p Plan to later runs.
llvm::Error recordBaselines(Transaction &Tx, const v1::Plan &Plan);

} // namespace regbench

#endif
