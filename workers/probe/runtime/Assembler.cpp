#include "workers/probe/runtime/Assembler.h"

namespace regbench::probe {
namespace {

// Branches are encoded here, since their size has to be known before their
// target is.
enum Opcode : uint8_t {
  TwoByteEscape = 0x0f,
  ConditionalJumpRel8 = 0x70,
  ConditionalJumpRel32 = 0x80,
  JumpIfRcxZeroRel8 = 0xe3,
  CallRel32 = 0xe8,
  JumpRel32 = 0xe9,
  JumpRel8 = 0xeb,
};

} // namespace

Operand reg(ZydisRegister Register) {
  return {.type = ZYDIS_OPERAND_TYPE_REGISTER, .reg = {.value = Register}};
}

Operand imm(int64_t Value) {
  return {.type = ZYDIS_OPERAND_TYPE_IMMEDIATE, .imm = {.s = Value}};
}

Operand mem(ZydisRegister Base, int64_t Displacement, ZydisRegister Index,
            uint8_t Scale) {
  return {.type = ZYDIS_OPERAND_TYPE_MEMORY,
          .mem = {Base, Index, Scale, Displacement, /*size=*/8}};
}

Operand absolute(const void *Where, uint16_t Bytes) {
  Operand Memory = mem(ZYDIS_REGISTER_NONE, addressOf(Where));
  Memory.mem.size = Bytes;
  return Memory;
}

void Displacement::pointAt(Address Target) const {
  const int32_t Distance = Target - end();
  std::memcpy(at<void>(Where), &Distance, end() - Where);
}

void Assembler::copy(const void *Bytes, size_t Count) {
  if (Count > End - Here)
    giveUp(Obstacle::Capacity);
  std::memcpy(at<void>(Here), Bytes, Count);
  Here += Count;
}

void Assembler::emit(ZydisMnemonic Mnemonic,
                     std::initializer_list<Operand> Operands,
                     ZydisInstructionAttributes Prefixes) {
  ZydisEncoderRequest Request{.machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
                              .mnemonic = Mnemonic,
                              .prefixes = Prefixes};
  for (const Operand &Each : Operands)
    Request.operands[Request.operand_count++] = Each;
  uint8_t Bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
  ZyanUSize Length = sizeof(Bytes);
  if (ZYAN_FAILED(ZydisEncoderEncodeInstructionAbsolute(&Request, Bytes,
                                                        &Length, Here)))
    giveUp(Obstacle::Instruction);
  copy(Bytes, Length);
}

Displacement Assembler::displacement(bool IsShort) {
  const Displacement Field{Here, IsShort};
  const int32_t Zero = 0;
  copy(&Zero, Field.end() - Here);
  return Field;
}

Displacement Assembler::jump(Condition When, bool IsShort) {
  if (When == Condition::Always) {
    byte(IsShort ? JumpRel8 : JumpRel32);
  } else if (IsShort) {
    byte(ConditionalJumpRel8 | uint8_t(When));
  } else {
    byte(TwoByteEscape);
    byte(ConditionalJumpRel32 | uint8_t(When));
  }
  return displacement(IsShort);
}

Displacement Assembler::jumpIfRcxIsZero() {
  byte(JumpIfRcxZeroRel8);
  return displacement(/*IsShort=*/true);
}

Displacement Assembler::call() {
  byte(CallRel32);
  return displacement(/*IsShort=*/false);
}

void Assembler::jumpFar(Address Target) {
  emit(ZYDIS_MNEMONIC_JMP,
       {mem(ZYDIS_REGISTER_RIP, Here + FarJumpBytes - sizeof(Target))});
  copy(&Target, sizeof(Target));
}

bool Assembler::reaches(Address Target) const {
  return (Target > Here ? Target - Here : Here - Target) < 1536 * MiB;
}

} // namespace regbench::probe
