// The counters for a case that runs natively: CPU time, and the processor's
// own count of instructions.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_NATIVECOUNTERS_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_NATIVECOUNTERS_H

#include "workers/probe/Protocol.h"

namespace regbench::probe {

/// Opens the ledger on the counter, and has it closed at exit.
void startNativeCounter(Mode How);

} // namespace regbench::probe

#endif
