// The end of an attempt at a task: a result, a failure, or a lost worker.

#ifndef REGBENCH_SERVICES_COORDINATOR_RUNS_ATTEMPTS_H
#define REGBENCH_SERVICES_COORDINATOR_RUNS_ATTEMPTS_H

#include "services/coordinator/Metrics.h"
#include "services/coordinator/store/Tasks.h"

namespace regbench {

/// Stores \p Result if \p Lease is held, and does nothing if it has already
/// been answered. A malformed result is refused, and counts as a failure.
llvm::Error acceptResult(Database &Db, Metrics &Meters, const v1::Lease &Lease,
                         v1::TaskResult Result);

/// Queues again, splits or gives up each task whose lease has run out.
llvm::Error expireLeases(Database &Db, Metrics &Meters);

} // namespace regbench

#endif
