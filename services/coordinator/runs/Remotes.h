// What workers may be sent to fetch or to read.

#ifndef REGBENCH_SERVICES_COORDINATOR_RUNS_REMOTES_H
#define REGBENCH_SERVICES_COORDINATOR_RUNS_REMOTES_H

#include "services/coordinator/Coordinator.h"
#include "services/coordinator/Tokens.h"

#include "llvm/ADT/ArrayRef.h"

namespace regbench {

/// Checks the remotes, and what is to be measured on them.
llvm::Error checkRemotes(Session &Db, const CoordinatorOptions &Options);

/// Replaces the submission's repository with the one of \p Remotes that it
/// stands for. Only an administrator may name other files of the workers.
llvm::Error admitSources(llvm::ArrayRef<std::string> Remotes, Role Caller,
                         v1::Submission &Submission);

} // namespace regbench

#endif
