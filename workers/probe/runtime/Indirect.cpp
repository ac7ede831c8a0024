#include "workers/probe/runtime/Indirect.h"

#include "workers/probe/runtime/Gate.h"

namespace regbench::probe {

constexpr ZydisRegister Rcx = ZYDIS_REGISTER_RCX, R10 = ZYDIS_REGISTER_R10,
                        R11 = ZYDIS_REGISTER_R11;

static bool fitsImmediate(Address Value) { return Value <= INT32_MAX; }

void prepareSlots() {
  Assembler &Code = zoneFor(addressOf(&prepareSlots)).Cold;
  std::ranges::fill(gate().CallSlots, emitExit(Code, {Exit::CallMiss}));
  std::ranges::fill(gate().JumpSlots, emitExit(Code, {Exit::JumpMiss}));
}

static void encodeCallThroughSlot(Assembler &Code) {
  Code.emit(ZYDIS_MNEMONIC_MOV,
            {reg(ZYDIS_REGISTER_R10D), reg(ZYDIS_REGISTER_R11D)});
  Code.emit(ZYDIS_MNEMONIC_AND, {reg(ZYDIS_REGISTER_R10D), imm(CallSlotMask)});
  Code.emit(ZYDIS_MNEMONIC_CALL, {mem(R10, addressOf(gate().CallSlots))});
}

void emitIndirectBranch(Assembler &Code, const Instruction &Branch) {
  static Snippet CallThroughSlot, SaveR11, Preserving[2];
  if (Branch.What == Kind::IndirectCall) {
    loadBranchTarget(Code, Branch.Target);
    return CallThroughSlot.emit(Code, encodeCallThroughSlot);
  }
  // Any register and the flags may be live, here and in the landing.
  SaveR11.emit(Code, [](Assembler &Once) {
    Once.emit(ZYDIS_MNEMONIC_MOV, {absolute(&gate().SavedR11), reg(R11)});
  });
  loadBranchTarget(Code, Branch.Target);
  const bool IsJump = Branch.What == Kind::IndirectJump;
  Preserving[IsJump].emit(Code, [&](Assembler &Once) {
    Once.emit(ZYDIS_MNEMONIC_MOV, {absolute(&gate().SavedRcx), reg(Rcx)});
    Once.emit(ZYDIS_MNEMONIC_MOVZX,
              {reg(ZYDIS_REGISTER_ECX), reg(ZYDIS_REGISTER_R11W)});
    Once.emit(IsJump ? ZYDIS_MNEMONIC_JMP : ZYDIS_MNEMONIC_CALL,
              {mem(ZYDIS_REGISTER_NONE, addressOf(gate().JumpSlots), Rcx,
                   sizeof(Address))});
  });
}

void emitCallLanding(Zone &Z, Address Target) {
  Address &Slot = gate().CallSlots[(Target & CallSlotMask) / sizeof(Address)];
  const Address Landing = Z.Hot.here();
  if (!fitsImmediate(Target))
    Z.Hot.emit(ZYDIS_MNEMONIC_MOV, {reg(R10), imm(Target)});
  Z.Hot.emit(ZYDIS_MNEMONIC_CMP,
             {reg(R11), fitsImmediate(Target) ? imm(Target) : reg(R10)});
  Z.Hot.jump(Condition::NotEqual).pointAt(Z.near(Slot));
  Slot = Landing;
}

void emitJumpLanding(Zone &Z, Address Target) {
  Address &Slot = gate().JumpSlots[uint16_t(Target)];
  const Address Landing = Z.Hot.here();
  if (!fitsImmediate(Target))
    Z.Hot.emit(ZYDIS_MNEMONIC_MOV, {reg(Rcx), imm(-Target)});
  Z.Hot.emit(ZYDIS_MNEMONIC_LEA,
             {reg(Rcx),
              fitsImmediate(Target) ? mem(R11, -Target) : mem(R11, 0, Rcx, 1)});
  const Displacement Match = Z.Hot.jumpIfRcxIsZero();
  Z.Hot.jump().pointAt(Z.near(Slot));
  Match.pointAt(Z.Hot.here());
  Z.Hot.emit(ZYDIS_MNEMONIC_MOV, {reg(Rcx), absolute(&gate().SavedRcx)});
  Z.Hot.emit(ZYDIS_MNEMONIC_MOV, {reg(R11), absolute(&gate().SavedR11)});
  Slot = Landing;
}

} // namespace regbench::probe
