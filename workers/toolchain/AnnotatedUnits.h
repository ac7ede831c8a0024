// Copies of measured units that have line tables. They are never linked, so the
// measured code cannot depend on them.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_ANNOTATEDUNITS_H
#define REGBENCH_WORKERS_TOOLCHAIN_ANNOTATEDUNITS_H

#include "workers/toolchain/BuildSession.h"
#include "workers/toolchain/CompiledPair.h"

namespace regbench::toolchain {

/// Implements Toolchain::FindLines for \p Pair, which was compiled for \p
/// Request.
llvm::Expected<PerSide<FunctionLines>>
findFunctionLines(PairRequest Request, const CompiledPair &Pair,
                  const FunctionWeights &Weights, const std::stop_token &Stop);

} // namespace regbench::toolchain

#endif
