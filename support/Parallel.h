// Runs independent steps on several threads.

#ifndef REGBENCH_SUPPORT_PARALLEL_H
#define REGBENCH_SUPPORT_PARALLEL_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <stop_token>

namespace regbench {

/// Calls \p Step with each index below \p StepCount, in order and on at most
/// \p ThreadCount threads. No step starts after the first error, which is
/// returned.
llvm::Error runInParallel(size_t ThreadCount, size_t StepCount,
                          llvm::function_ref<llvm::Error(size_t)> Step);

using StoppableStep = llvm::function_ref<llvm::Error(const std::stop_token &)>;

/// Runs both steps at once. A failure of \p Primary stops \p Secondary, and
/// takes precedence over its error.
llvm::Error runConcurrently(StoppableStep Primary, StoppableStep Secondary,
                            const std::stop_token &Stop);

} // namespace regbench

#endif
