// Indirect branches. A branch puts its target in r11 and goes through a slot
// that some bits of the target pick. The slot leads along a chain of landings,
// each of which knows one target, and past the last one to the runtime. The
// processor predicts this as it would have the original branch.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_INDIRECT_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_INDIRECT_H

#include "workers/probe/runtime/CodeCache.h"
#include "workers/probe/runtime/Instruction.h"

namespace regbench::probe {

/// Points every slot at the runtime.
void prepareSlots();

void emitIndirectBranch(Assembler &Code, const Instruction &Branch);

/// Emits, in hot code, a landing for calls or for jumps to \p Target, and puts
/// it first in its chain. The code that is emitted next has to go on to the
/// target's translation.
void emitCallLanding(Zone &Z, Address Target);
void emitJumpLanding(Zone &Z, Address Target);

} // namespace regbench::probe

#endif
