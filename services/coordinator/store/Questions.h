// The explanations and reductions of a run. Each is a task that is kept.

#ifndef REGBENCH_SERVICES_COORDINATOR_STORE_QUESTIONS_H
#define REGBENCH_SERVICES_COORDINATOR_STORE_QUESTIONS_H

#include "services/coordinator/store/Tasks.h"

namespace regbench {

llvm::Error setRequestKey(Session &Db, TaskId Id, llvm::StringRef Key);
llvm::Expected<std::optional<TaskId>> findRequest(Session &Db, RunId Run,
                                                  llvm::StringRef Key);

/// The newest 50, newest first.
llvm::Expected<std::vector<v1::Explanation>> selectExplanations(Session &Db,
                                                                RunId Run);

/// The final result, or else the latest checkpoint, with its name and state.
llvm::Expected<v1::Reduction> readReduction(Session &Db, RunId Run, TaskId Id);
/// Does nothing unless \p Lease is held on a reduction.
llvm::Error writeCheckpoint(Session &Db, const v1::Lease &Lease,
                            const v1::Reduction &Checkpoint);
/// Deletes the task \p Earlier, whose best result \p Checkpoint passes to \p
/// Id.
llvm::Error moveCheckpoint(Session &Db, TaskId Earlier, TaskId Id,
                           const v1::Reduction &Checkpoint);
llvm::Expected<int64_t> countOpenReductions(Session &Db, RunId Run);
/// Stops the reductions that have had no worker of their environment for an
/// hour.
llvm::Error closeStrandedReductions(Session &Db);

} // namespace regbench

#endif
