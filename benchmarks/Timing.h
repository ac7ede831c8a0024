// Wall-clock timing for the benchmark programs.

#ifndef REGBENCH_BENCHMARKS_TIMING_H
#define REGBENCH_BENCHMARKS_TIMING_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <chrono>

namespace regbench {

inline double measureSeconds(llvm::function_ref<void()> Work) {
  const auto Start = std::chrono::steady_clock::now();
  Work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - Start)
      .count();
}

} // namespace regbench

#endif
