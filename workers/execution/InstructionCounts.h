// Counts the instructions that a generated program executes, under qemu.

#ifndef REGBENCH_WORKERS_EXECUTION_INSTRUCTIONCOUNTS_H
#define REGBENCH_WORKERS_EXECUTION_INSTRUCTIONCOUNTS_H

#include "regbench/v1/measurement.pb.h"
#include "support/Sides.h"
#include "workers/execution/ProgramRunner.h"

#include <map>

namespace regbench::execution {

/// By the mangled name of the function, libraries included.
using InstructionCounts = std::map<std::string, uint64_t>;

/// Runs the program that \p Runner linked last. Empty if that run fails.
llvm::Expected<InstructionCounts>
countInstructions(const ProgramRunner &Runner, std::chrono::seconds CpuLimit);

v1::ExecutedInstructions
compareCounts(const PerSide<InstructionCounts> &Counts);

} // namespace regbench::execution

#endif
