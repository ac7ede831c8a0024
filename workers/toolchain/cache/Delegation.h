// Hands a batch of compilations to the fleet, and runs a part of one.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_CACHE_DELEGATION_H
#define REGBENCH_WORKERS_TOOLCHAIN_CACHE_DELEGATION_H

#include "workers/toolchain/cache/Workspace.h"

namespace regbench::toolchain {

/// Uploads \p Pending, the uncached ones of \p Actions, and gives
/// BuildDelegated. It succeeds instead if the caller has to run them: they are
/// few, they are no compilations, there is no other worker, or they have been
/// delegated before.
llvm::Error delegateBatch(const ToolchainOptions &Options,
                          const Snapshot &Files, llvm::ArrayRef<Action> Actions,
                          llvm::ArrayRef<const Action *> Pending,
                          llvm::StringRef Activity);

/// Runs the actions of \p Task on one of \p Sources, and gives the digest of
/// their results.
llvm::Expected<std::string> runDelegatedActions(Workspace &Work,
                                                const SourcePair &Sources,
                                                const v1::BuildTask &Task);

} // namespace regbench::toolchain

#endif
