// Builds that are spread over the workers, and the baselines that they share.

#ifndef REGBENCH_SERVICES_COORDINATOR_STORE_BUILDS_H
#define REGBENCH_SERVICES_COORDINATOR_STORE_BUILDS_H

#include "services/coordinator/store/Tasks.h"

namespace regbench {

/// The live workers that offer one of \p Environments.
llvm::Expected<int64_t> countWorkers(Session &Db,
                                     llvm::ArrayRef<std::string> Environments);

/// The unfinished PrepareTask of \p Run.
llvm::Expected<std::optional<TaskRecord>> findPreparation(Transaction &Tx,
                                                          RunId Run);

/// Queues \p Preparation again with its new spec, behind the tasks of \p
/// Request.
llvm::Error suspendPreparation(Transaction &Tx, const TaskRecord &Preparation,
                               const v1::BuildRequest &Request);

/// Stores the new spec of \p Preparation, and adds \p ActionCount to its
/// progress.
llvm::Error advancePreparation(Transaction &Tx, const TaskRecord &Preparation,
                               uint32_t ActionCount);

llvm::Error closeBuildTasks(Transaction &Tx, RunId Run);

llvm::Error recordBaseline(Transaction &Tx, const v1::BaselineInfo &Info);

/// Most recently used first.
llvm::Expected<std::vector<v1::BaselineInfo>> findRecentBaselines(Session &Db,
                                                                  int MaxCount);

} // namespace regbench

#endif
