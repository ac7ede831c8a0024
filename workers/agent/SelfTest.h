// Tells a worker's own faults from those of a submission.

#ifndef REGBENCH_WORKERS_AGENT_SELFTEST_H
#define REGBENCH_WORKERS_AGENT_SELFTEST_H

#include "regbench/v1/submission.pb.h"
#include "support/Files.h"

#include <stop_token>

namespace regbench {

/// Counts the release's llc with \p Counter, in a temporary directory under
/// \p State. An error is ERROR_CODE_WORKER_TOOLCHAIN or ERROR_CODE_DISK_FULL.
llvm::Error testCounter(const Path &State, v1::Counter Counter,
                        const std::stop_token &Stop);

/// The same for a minimal llc that it first builds with the host toolchain.
llvm::Error testToolchain(const Path &State, v1::Counter Counter,
                          const std::stop_token &Stop);

} // namespace regbench

#endif
