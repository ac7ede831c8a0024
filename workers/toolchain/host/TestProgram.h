// Exercises every program of the host toolchain on a known source.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_HOST_TESTPROGRAM_H
#define REGBENCH_WORKERS_TOOLCHAIN_HOST_TESTPROGRAM_H

#include "support/Files.h"

#include <stop_token>

namespace regbench::toolchain {

/// Configures, scans, compiles and links a minimal llc in the empty
/// \p Directory, as a build of a branch does but with nothing cached.
llvm::Expected<Path> buildTestProgram(const Path &Directory,
                                      const std::stop_token &Stop);

} // namespace regbench::toolchain

#endif
