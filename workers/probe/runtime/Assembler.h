// Writes x86-64 machine code.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_ASSEMBLER_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_ASSEMBLER_H

#include "workers/probe/runtime/Memory.h"

#include <Zydis/Zydis.h>

#include <initializer_list>

namespace regbench::probe {

using Operand = ZydisEncoderOperand;

Operand reg(ZydisRegister Register);
Operand imm(int64_t Value);
/// [Base + Index * Scale + Displacement]. With RIP as the base, the
/// displacement is the address that is meant.
Operand mem(ZydisRegister Base, int64_t Displacement,
            ZydisRegister Index = ZYDIS_REGISTER_NONE, uint8_t Scale = 0);
/// The \p Bytes at an address below 2 GiB.
Operand absolute(const void *Where, uint16_t Bytes = 8);

/// The low four bits of a conditional jump's opcode, or one of these.
enum class Condition : uint8_t { NotEqual = 5, Always = 16 };

/// The field of a branch that holds the distance to its target.
struct Displacement {
  Address Where;
  bool IsShort;

  Address end() const { return Where + (IsShort ? 1 : 4); }
  void pointAt(Address Target) const;
};

class Assembler {
public:
  Assembler() = default;
  Assembler(Address Start, size_t Bytes) : Here(Start), End(Start + Bytes) {}

  Address here() const { return Here; }
  void copy(const void *Bytes, size_t Count);
  void emit(ZydisMnemonic Mnemonic, std::initializer_list<Operand> Operands,
            ZydisInstructionAttributes Prefixes = 0);

  /// Branches whose targets are filled in afterwards.
  Displacement jump(Condition When = Condition::Always, bool IsShort = false);
  Displacement jumpIfRcxIsZero();
  Displacement call();

  /// A jump to any address, which changes no register.
  void jumpFar(Address Target);
  static constexpr size_t FarJumpBytes = 14;

  /// Whether a 32-bit displacement from about here reaches \p Target.
  bool reaches(Address Target) const;

private:
  void byte(uint8_t Value) { copy(&Value, 1); }
  Displacement displacement(bool IsShort);

  Address Here = 0;
  Address End = 0;
};

/// Code that is the same wherever it goes. Zydis takes longer to encode an
/// instruction than the translator needs for ten.
class Snippet {
public:
  /// Copies the code, which \p Write encodes at the first call.
  template <typename Writer> void emit(Assembler &Code, Writer Write) {
    if (!Length) {
      Assembler Once(addressOf(Bytes), sizeof(Bytes));
      Write(Once);
      Length = Once.here() - addressOf(Bytes);
    }
    Code.copy(Bytes, Length);
  }

private:
  uint8_t Bytes[31] = {};
  uint8_t Length = 0;
};

} // namespace regbench::probe

#endif
