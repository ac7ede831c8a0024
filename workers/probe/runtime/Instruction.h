// Decodes what the translator has to know of an instruction.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_INSTRUCTION_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_INSTRUCTION_H

#include "workers/probe/runtime/Assembler.h"
#include "workers/probe/runtime/Modules.h"

namespace regbench::probe {

enum class Kind : uint8_t {
  Plain,
  /// Counted, but left out of the translation.
  NoOperation,
  /// Uses the x87 or MMX registers, where the count is kept.
  Floating,
  /// Never goes on to the next instruction: a return or a trap.
  Final,
  Jump,
  /// loop and jrcxz, which only have a short form.
  ShortJump,
  Call,
  /// Assumes the psABI, which leaves r10, r11 and the flags free at a call.
  IndirectCall,
  /// Assumes nothing.
  PreservingCall,
  IndirectJump,
  SystemCall,
  Unsupported,
};

struct Instruction {
  Address Where;
  /// A direct branch's target. For an indirect one, the instruction that names
  /// the target: itself, or the jump in the PLT that it calls.
  Address Target;
  /// Where its block's translation starts, if it starts one.
  Address Translation;
  uint8_t Length;
  /// Where a RIP-relative displacement is within it. 0 if there is none.
  uint8_t RelativeOffset;
  /// The instructions that it stands for, with those of a PLT entry.
  uint8_t Weight = 1;
  Kind What;
  Condition When = Condition::Always;
  bool IsBranchTarget;

  Address next() const { return Where + Length; }
  bool fallsThrough() const;
  bool endsBlock() const;
};

Instruction decode(Address Where, const Module &M);

/// Emits a move of the target of the indirect branch at \p Where into r11.
void loadBranchTarget(Assembler &Code, Address Where);

} // namespace regbench::probe

#endif
