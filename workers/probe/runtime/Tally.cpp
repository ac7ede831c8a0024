#include "workers/probe/runtime/Tally.h"

#include "workers/probe/runtime/Gate.h"

#include <numeric>

namespace regbench::probe {
namespace {

constexpr unsigned RegisterConstants = 7;

Operand mm(unsigned Number) {
  return reg(ZydisRegister(ZYDIS_REGISTER_MM0 + Number));
}

void loadConstant(Assembler &Code, unsigned Number) {
  Code.emit(ZYDIS_MNEMONIC_MOVQ,
            {mm(Number), absolute(&gate().Numbers[Number])});
}

void encodeCount(Assembler &Code, unsigned Weight) {
  if (Weight > 2 * RegisterConstants)
    return Code.emit(ZYDIS_MNEMONIC_PADDQ,
                     {mm(0), absolute(&gate().Numbers[Weight])});
  const unsigned First = std::min(Weight, RegisterConstants);
  Code.emit(ZYDIS_MNEMONIC_PADDQ, {mm(0), mm(First)});
  if (Weight > First)
    Code.emit(ZYDIS_MNEMONIC_PADDQ, {mm(0), mm(Weight - First)});
}

} // namespace

void prepareTally() {
  std::iota(std::begin(gate().Numbers), std::end(gate().Numbers), 0);
}

void startTally() {
  asm volatile("fninit\n"
               "fnsave %0\n"
               ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
               "movq 8*\\n(%1), %%mm\\n\n"
               ".endr"
               : "=m"(gate().FloatingState)
               : "r"(gate().Numbers)
               : "memory");
}

void emitCount(Assembler &Code, unsigned Weight) {
  static Snippet Additions[MaxBlockWeight + 1];
  Additions[Weight].emit(Code,
                         [&](Assembler &Once) { encodeCount(Once, Weight); });
}

void emitSuspendTally(Assembler &Code) {
  Code.emit(ZYDIS_MNEMONIC_MOVQ, {absolute(&gate().SavedTally), mm(0)});
  Code.emit(ZYDIS_MNEMONIC_FRSTOR,
            {absolute(gate().FloatingState, sizeof(Gate::FloatingState))});
}

void emitResumeTally(Assembler &Code) {
  Code.emit(ZYDIS_MNEMONIC_FNSAVE,
            {absolute(gate().FloatingState, sizeof(Gate::FloatingState))});
  Code.emit(ZYDIS_MNEMONIC_MOVQ, {mm(0), absolute(&gate().SavedTally)});
  for (unsigned Number = 1; Number <= RegisterConstants; ++Number)
    loadConstant(Code, Number);
}

} // namespace regbench::probe
