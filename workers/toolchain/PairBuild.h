// Compiles both sides of a submission, and remembers what came of it.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_PAIRBUILD_H
#define REGBENCH_WORKERS_TOOLCHAIN_PAIRBUILD_H

#include "workers/toolchain/BuildSession.h"
#include "workers/toolchain/CompiledPair.h"

#include <set>

namespace regbench::toolchain {

llvm::Expected<CompiledPair> compilePair(const PairRequest &Request,
                                         const BuildProgress &Progress,
                                         const std::stop_token &Stop);

} // namespace regbench::toolchain

#endif
