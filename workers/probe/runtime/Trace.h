// Records which of the instructions that the worker names a case executes.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_TRACE_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_TRACE_H

#include "workers/probe/runtime/Assembler.h"
#include "workers/probe/runtime/Case.h"

namespace regbench::probe {

bool isTraced(Address Where);

/// If the instruction at \p Where is traced, emits code that records it.
void emitTrace(Assembler &Code, Address Where);

/// Moves what was noted into the reply.
void replyWithTrace();

/// Runs the program's static initializers, in the place of its main.
Main runInitializers;

} // namespace regbench::probe

#endif
