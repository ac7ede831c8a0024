// Finds the machine verifier passes that would see a function unchanged since
// it was last verified.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_VERIFIERFILTER_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_VERIFIERFILTER_H

#include "workers/probe/runtime/Memory.h"

namespace regbench::probe {

/// Call it in place of running a verifier pass on \p InputFunction. If the
/// result is false, the pass has to run.
bool skipVerifierPass(Address InputFunction);

/// Call it after each other machine pass, with the pass's return value.
void recordMachinePass(bool HasChanged);

/// Call it when a traced instruction has run.
void invalidateVerification();

} // namespace regbench::probe

#endif
