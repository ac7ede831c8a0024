// Merges both sides' profiles into one call tree and one table of lines.

#ifndef REGBENCH_WORKERS_EXPLAIN_PROFILECOMPARISON_H
#define REGBENCH_WORKERS_EXPLAIN_PROFILECOMPARISON_H

#include "regbench/v1/measurement.pb.h"
#include "workers/explain/LineMap.h"
#include "workers/probe/RowProfile.h"
#include "workers/toolchain/Toolchain.h"

namespace regbench {

/// Functions whose own cost differs, weighted by the change of their cost with
/// callees.
FunctionWeights weighFunctions(const PerSide<RowProfile> &Profiles);

/// Fills in the costs, functions, call tree and lines of \p Result, which has
/// its pass set.
llvm::Error compareProfiles(const PerSide<RowProfile> &Profiles,
                            const PerSide<FunctionLines> &Lines,
                            LineMap &Sources, v1::Explanation &Result);

} // namespace regbench

#endif
