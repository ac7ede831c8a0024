// Counts the blocks of one row under each chain of callers. Translated code
// records block events, from which the runtime follows calls and returns.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_PROFILE_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_PROFILE_H

#include "workers/probe/runtime/Assembler.h"
#include "workers/probe/runtime/Instruction.h"

#include <span>
#include <string_view>

namespace regbench::probe {

/// Emits code that records each execution of \p Block.
void emitBlockProfile(Assembler &Code, std::span<const Instruction> Block);

/// Starts or ends the recording of events.
void setProfiling(bool IsEnabled);

/// Empties the buffer of events, and returns the instructions profiled so far.
uint64_t consumeEvents();

void addInputFunction(std::string_view Name, uint64_t Cost);

/// Writes what was counted since the last call to ProfileFD.
void writeProfile();

} // namespace regbench::probe

#endif
