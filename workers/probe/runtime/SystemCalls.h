// The system calls of a translated case. A case shares the runtime's address
// space, so calls that would change it beyond repair, or would run code that
// is not counted, end the case instead.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_SYSTEMCALLS_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_SYSTEMCALLS_H

#include "workers/probe/runtime/Gate.h"

namespace regbench::probe {

void serveSystemCall(Registers &Saved);

/// Whether the last case ended between a change of the address space and its
/// record.
bool addressSpaceIsSpoilt();

} // namespace regbench::probe

#endif
