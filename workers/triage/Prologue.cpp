// The instructions with which each target grows the stack.

#include "workers/triage/Prologue.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace regbench::triage {
namespace {

/// The number that follows \p Prefix in \p Text, or 0.
uint64_t numberAfter(StringRef Text, StringRef Prefix) {
  uint32_t Number = 0;
  return Text.split(Prefix).second.consumeInteger(0, Number) ? 0 : Number;
}

uint64_t growthOnX86(StringRef Mnemonic, StringRef Operands) {
  if (Mnemonic == "pushq" || Mnemonic == "pushl")
    return Mnemonic == "pushq" ? 8 : 4;
  if (!Operands.ends_with(", %rsp") && !Operands.ends_with(", %esp"))
    return 0;
  return Mnemonic.starts_with("sub") ? numberAfter(Operands, "$") : 0;
}

uint64_t growthOnAArch64(StringRef Mnemonic, StringRef Operands) {
  if (Operands.ends_with("]!"))
    return numberAfter(Operands, "[sp, #-");
  if (Mnemonic != "sub" || !Operands.starts_with("sp, "))
    return 0;
  return numberAfter(Operands, "#") << (Operands.ends_with("lsl #12") ? 12 : 0);
}

uint64_t growthOnArm(StringRef Mnemonic, StringRef Operands) {
  const uint64_t Registers = Operands.count(',') + 1;
  if (Mnemonic.starts_with("push"))
    return 4 * Registers;
  if (Mnemonic == "vpush")
    return 8 * Registers;
  if (Mnemonic.starts_with("sub") && Operands.starts_with("sp, "))
    return numberAfter(Operands, "#");
  return Operands.ends_with("]!") ? numberAfter(Operands, "[sp, #-") : 0;
}

uint64_t growthOnRiscv(StringRef Mnemonic, StringRef Operands) {
  if (Mnemonic.contains("cm.push"))
    return numberAfter(Operands, "}, -");
  return Mnemonic == "addi" ? numberAfter(Operands, "sp, sp, -") : 0;
}

uint64_t growthOnHexagon(StringRef Mnemonic, StringRef Operands) {
  if (Mnemonic.starts_with("allocframe("))
    return numberAfter(Mnemonic, "#");
  return Mnemonic == "r29" ? numberAfter(Operands, "#-") : 0;
}

} // namespace

std::optional<uint64_t> prologueBytes(ArrayRef<Statement> Function,
                                      StringRef Target) {
  const auto GrowthOf = StringSwitch<uint64_t (*)(StringRef, StringRef)>(Target)
                            .Case("X86", growthOnX86)
                            .Case("AArch64", growthOnAArch64)
                            .Case("ARM", growthOnArm)
                            .Case("RISCV", growthOnRiscv)
                            .Case("Hexagon", growthOnHexagon)
                            .Default(nullptr);
  if (!GrowthOf)
    return std::nullopt;
  uint64_t Bytes = 0;
  for (const Statement &S : Function) {
    const StringRef Mnemonic = firstWord(S.Text);
    // After a call or in another block, the stack grows for arguments.
    if (Bytes > 0 && (Mnemonic.starts_with("call") || Mnemonic == "bl" ||
                      (S.Is == Role::Label && S.Text.contains("BB"))))
      break;
    if (S.Is == Role::Instruction)
      Bytes += GrowthOf(Mnemonic, S.Text.drop_front(Mnemonic.size()).ltrim());
  }
  return Bytes;
}

} // namespace regbench::triage
