// Precompiled headers for LLVM's units.
//
// A unit's cache key has the files that it includes itself, and not those of
// the precompiled header, so a header never makes a unit look affected.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_PRECOMPILEDHEADERS_H
#define REGBENCH_WORKERS_TOOLCHAIN_PRECOMPILEDHEADERS_H

#include "workers/toolchain/cache/Workspace.h"

namespace regbench::toolchain {

/// The source text of the header to precompile for the unit \p Source. It
/// includes the revision's own pch.h, if there is one. Empty if the unit has
/// none.
llvm::StringRef selectPrecompiledHeader(llvm::StringRef Source);

/// Runs \p Args, which write to \p Directory. False if the header does not
/// compile.
llvm::Expected<bool> runPrecompiler(const Workspace &Work,
                                    const std::vector<std::string> &Args,
                                    const Path &Directory);

/// The headers of one batch of actions. They last until the next checkout.
class PrecompiledHeaders {
public:
  struct Use {
    /// Make the compiler use the precompiled header.
    std::vector<std::string> Flags;
    /// What the unit reads when it is compiled without that header.
    std::vector<std::string> Inputs;
  };

  /// Precompiles each header of \p Actions once for each set of compiler flags.
  static llvm::Expected<PrecompiledHeaders>
  build(const Workspace &Work, const Snapshot &Files,
        llvm::ArrayRef<const Action *> Actions);

  /// Null if \p Step has no header, or it or its header fails to preprocess.
  const Use *findUse(const Action &Step) const;

private:
  std::map<std::string, Use> UsesByStep;
};

} // namespace regbench::toolchain

#endif
