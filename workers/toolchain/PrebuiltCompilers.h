// Compilers that the user has built.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_PREBUILTCOMPILERS_H
#define REGBENCH_WORKERS_TOOLCHAIN_PREBUILTCOMPILERS_H

#include "workers/toolchain/Toolchain.h"

namespace regbench::toolchain {

/// With no \p Targets, takes the default ones that both compilers have.
llvm::Expected<Toolchain> adoptCompilers(const v1::PrebuiltCompilers &Paths,
                                         llvm::ArrayRef<std::string> Targets,
                                         const ToolchainOptions &Options);

} // namespace regbench::toolchain

#endif
