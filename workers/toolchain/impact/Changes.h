// Finds the functions of the base that the head may run differently.
//
// A function counts as changed if its code differs, or if it refers to data
// that differs, directly or through other data. A function that only calls a
// changed one does not, since the call shows when it happens. So a run of the
// base that enters no changed function, in its initializers or afterwards, is
// step for step a run of the head.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_IMPACT_CHANGES_H
#define REGBENCH_WORKERS_TOOLCHAIN_IMPACT_CHANGES_H

#include "workers/toolchain/CompiledPair.h"

namespace regbench::toolchain {

/// \p Programs are the pair's llc under layout 0.
llvm::Expected<CodeChanges> findChanges(const CompiledPair &Pair,
                                        const PerSide<Path> &Programs,
                                        const Cache &Store,
                                        const std::string &Host);

} // namespace regbench::toolchain

#endif
