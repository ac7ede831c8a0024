// Finds the instructions that are translated together: roughly, one function.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_REGION_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_REGION_H

#include "workers/probe/runtime/Instruction.h"

#include <span>

namespace regbench::probe {

/// The instructions that \p Entry reaches without a call, in address order and
/// with the entry first. It stops at what \p Known holds. The result lasts
/// until the next call.
std::span<Instruction> discoverRegion(Address Entry, const AddressMap &Known);

/// The member of the last region that is at \p Where, if any.
Instruction *findInRegion(Address Where);

} // namespace regbench::probe

#endif
