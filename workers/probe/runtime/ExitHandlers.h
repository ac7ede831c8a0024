// The exit handlers that a case registers, mostly for function-local statics.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_EXITHANDLERS_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_EXITHANDLERS_H

namespace regbench::probe {

/// Has exit run the case's handlers. Call it once, before any case.
void prepareExitHandlers();

/// Stands in for __cxa_atexit. The C library allocates for every 32nd handler,
/// so one more static anywhere would move that cost from one pass to another.
int addExitHandler(void (*Function)(void *), void *Argument);

/// Forgets the handlers of a case that did not get to run them.
void resetExitHandlers();

} // namespace regbench::probe

#endif
