// The data that translated code reads and writes, and the way from translated
// code back into the runtime.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_GATE_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_GATE_H

#include "workers/probe/runtime/Memory.h"

namespace regbench::probe {

/// An indirect call picks its slot with these bits of the target, which double
/// as the slot's offset. An indirect jump uses the low 16.
constexpr uint32_t CallSlotMask = 0xffff8;

/// One execution of a block, with the low half of the stack pointer before it.
struct BlockEvent {
  uint32_t Block, StackPointer;
};
/// Translated code finds the buffer full when the cursor's low 16 bits are 0.
constexpr size_t EventBufferBytes = 1 << 16;

struct Gate {
  uint64_t Numbers[256];
  Address SavedRcx, SavedR11;
  uint64_t SavedTally;
  /// The next free element of Events while the profiled row runs, or else null.
  BlockEvent *EventCursor;
  /// Translated code stores an exit's number, and jumps to Entry.
  uint32_t ExitNumber;
  Address Entry;
  /// The program's x87 state, as fnsave writes it.
  alignas(64) uint8_t FloatingState[108];
  /// The first landing of each chain. See Indirect.h.
  Address CallSlots[CallSlotMask / sizeof(Address) + 1];
  Address JumpSlots[1 << 16];
  /// Set by each traced instruction, and cleared when the row changes.
  uint8_t TraceHit;
  uint8_t Entered[MaxTracedAddresses];
  alignas(EventBufferBytes)
      BlockEvent Events[EventBufferBytes / sizeof(BlockEvent)];
};

static_assert(GateAddress + sizeof(Gate) < (Address(1) << 31));

inline Gate &gate() { return *at<Gate>(GateAddress); }

/// The registers that a C function may change, as Gate.S saves them.
struct Registers {
  uint64_t Rax, Rdi, Rsi, Rdx, R10, R8, R9, Rcx, R11;
};

extern "C" {
/// Saves every register, calls serveExit on a stack of its own, restores them,
/// and jumps to the address that it gave.
void enterRuntime();
Address serveExit(Registers &Saved);
}

} // namespace regbench::probe

#endif
