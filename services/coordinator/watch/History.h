// Measures main as a chain of spans, and bisects those that hold a step.

#ifndef REGBENCH_SERVICES_COORDINATOR_WATCH_HISTORY_H
#define REGBENCH_SERVICES_COORDINATOR_WATCH_HISTORY_H

#include "services/coordinator/Coordinator.h"
#include "services/coordinator/store/Database.h"
#include "services/coordinator/watch/Mirror.h"

namespace regbench {

/// Stores main's new commits, and forgets those that were pushed over.
llvm::Error recordMain(Database &Db, const Mirror &Commits);

/// Takes in the runs that have ended, and submits those that are due.
llvm::Error extendHistory(Database &Db, const CoordinatorOptions &Options);

} // namespace regbench

#endif
