// Starts reductions, which go on without their client, and reports on them.

#ifndef REGBENCH_SERVICES_COORDINATOR_API_REDUCTIONS_H
#define REGBENCH_SERVICES_COORDINATOR_API_REDUCTIONS_H

#include "services/coordinator/api/Questions.h"

namespace regbench {

llvm::Expected<v1::Reduction>
startReduction(Backend &Shared, const v1::StartReductionRequest &Request);

llvm::Expected<v1::Reduction> getReduction(Session &Db, llvm::StringRef Name);

/// Lets a reduction that lost its worker resume from its best result.
llvm::Error addLatestCheckpoint(Session &Db, const v1::Lease &Lease,
                                v1::Task &Task);

} // namespace regbench

#endif
