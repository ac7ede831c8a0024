// The installed LLVM release, which branches are laid over.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_RELEASE_H
#define REGBENCH_WORKERS_TOOLCHAIN_RELEASE_H

#include "support/Git.h"
#include "workers/toolchain/Toolchain.h"

namespace regbench::toolchain {

/// The folder of the release's programs.
Path releaseTools();

/// One of the release's static libraries, such as "libLLVMCore.a".
Path releaseArchive(llvm::StringRef Name);

/// The source that the release's archives were built from.
llvm::Expected<SourceTree> releaseSource();

/// The same, downloaded through apt if need be.
llvm::Expected<SourceTree> obtainReleaseSource(const BuildProgress &Progress,
                                               const std::stop_token &Stop);

} // namespace regbench::toolchain

#endif
