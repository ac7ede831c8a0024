// Takes runs from one stage to the next.

#ifndef REGBENCH_SERVICES_COORDINATOR_RUNS_ADVANCE_H
#define REGBENCH_SERVICES_COORDINATOR_RUNS_ADVANCE_H

#include "services/coordinator/Metrics.h"
#include "services/coordinator/store/Database.h"

namespace regbench {

/// Advances each run that is due and that no other coordinator is advancing.
/// Each step is one transaction, so after a crash any coordinator repeats it.
llvm::Error advanceDueRuns(Database &Db, Metrics &Meters);

/// Prepares each run again whose environment no worker has had for
/// \p GracePeriod, provided that some worker is live.
llvm::Error restartStrandedRuns(Database &Db,
                                std::chrono::milliseconds GracePeriod);

} // namespace regbench

#endif
