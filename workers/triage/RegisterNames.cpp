// The register banks of the default targets, in assembly and in MIR.

#include "workers/triage/RegisterNames.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench::triage {
namespace {

/// Registers that are spelt as a prefix and a number.
struct Family {
  StringLiteral Target;
  StringLiteral Prefix;
  StringLiteral Bank;
  /// Shared by families whose registers can stand for each other.
  StringLiteral Shape;
  /// The cells of the bank in one register.
  unsigned Width = 1;
};

constexpr Family Families[] = {
    {"X86", "r", "r", "r"},        {"X86", "xmm", "v", "xmm"},
    {"X86", "ymm", "v", "ymm"},    {"X86", "zmm", "v", "zmm"},
    {"X86", "k", "k", "k"},        {"X86", "mm", "mm", "mm"},
    {"AArch64", "w", "r", "w"},    {"AArch64", "x", "r", "x"},
    {"AArch64", "b", "v", "b"},    {"AArch64", "h", "v", "h"},
    {"AArch64", "s", "v", "s"},    {"AArch64", "d", "v", "d"},
    {"AArch64", "q", "v", "q"},    {"AArch64", "v", "v", "v"},
    {"AArch64", "z", "v", "z"},    {"AArch64", "p", "p", "p"},
    {"ARM", "r", "r", "r"},        {"ARM", "s", "v", "s"},
    {"ARM", "d", "v", "d", 2},     {"ARM", "q", "v", "q", 4},
    {"RISCV", "a", "a", "x"},      {"RISCV", "t", "t", "x"},
    {"RISCV", "s", "s", "x"},      {"RISCV", "x", "x", "x"},
    {"RISCV", "fa", "fa", "f"},    {"RISCV", "ft", "ft", "f"},
    {"RISCV", "fs", "fs", "f"},    {"RISCV", "f", "f", "f"},
    {"RISCV", "v", "v", "v"},      {"AMDGPU", "v", "v", "v"},
    {"AMDGPU", "s", "s", "s"},     {"AMDGPU", "a", "a", "a"},
    {"AMDGPU", "vgpr", "v", "v"},  {"AMDGPU", "sgpr", "s", "s"},
    {"AMDGPU", "agpr", "a", "a"},  {"Hexagon", "r", "r", "r"},
    {"Hexagon", "d", "r", "d", 2}, {"Hexagon", "p", "p", "p"},
    {"Hexagon", "v", "v", "v"},    {"Hexagon", "w", "v", "w", 2},
    {"Hexagon", "q", "q", "q"}};

constexpr unsigned MaxIndex = 1023;
constexpr unsigned MaxTuple = 32;

/// Gives the X86 registers that have names the shapes of r8, r8d, r8w and r8b.
std::optional<SpeltRegister> readNamedX86(StringRef Name) {
  static constexpr StringLiteral Shapes[] = {"r", "rd", "rw", "rb"};
  static constexpr StringLiteral Names[][4] = {
      {"rax", "eax", "ax", "al"},  {"rcx", "ecx", "cx", "cl"},
      {"rdx", "edx", "dx", "dl"},  {"rbx", "ebx", "bx", "bl"},
      {"rbp", "ebp", "bp", "bpl"}, {"rsi", "esi", "si", "sil"},
      {"rdi", "edi", "di", "dil"}};
  for (const auto &[Index, Views] : enumerate(Names))
    for (const auto &[Shape, View] : zip(Shapes, Views))
      if (View == Name)
        return SpeltRegister{Shape.str(), {{"r", Index}}};
  return std::nullopt;
}

/// Reads a register from the front of \p Name and adds it to \p Out.
bool consumeNumbered(StringRef &Name, StringRef Target, SpeltRegister &Out) {
  const StringRef Prefix = Name.take_while(isLower);
  const auto *Found = find_if(Families, [&](const Family &F) {
    return F.Prefix == Prefix && F.Target == Target;
  });
  if (Found == std::end(Families))
    return false;
  StringRef Rest = Name.drop_front(Prefix.size());
  const bool Bracketed = Rest.consume_front("[");
  unsigned First = 0;
  if (Rest.consumeInteger(10, First))
    return false;
  unsigned Last = First;
  if (Rest.consume_front(":") && Rest.consumeInteger(10, Last))
    return false;
  if (Bracketed && !Rest.consume_front("]"))
    return false;
  if (First > Last)
    std::swap(First, Last);
  // In RISC-V MIR, x0 is the constant zero and x2 is the stack pointer.
  if (Last > MaxIndex || Last - First >= MaxTuple ||
      (Found->Bank == "x" && (First == 0 || First == 2)))
    return false;
  Out.Shape += Found->Shape;
  for (unsigned I = First * Found->Width; I < (Last + 1) * Found->Width; ++I)
    Out.Cells.emplace_back(Found->Bank, I);
  Name = Rest;
  return true;
}

} // namespace

std::optional<SpeltRegister> readRegister(StringRef Name, StringRef Target) {
  if (Target == "X86")
    if (std::optional<SpeltRegister> Named = readNamedX86(Name))
      return Named;
  SpeltRegister Out;
  if (!consumeNumbered(Name, Target, Out))
    return std::nullopt;
  while (Name.consume_front("_") && consumeNumbered(Name, Target, Out)) {
  }
  // What may follow: an arrangement, a part, a width, or a group's size.
  if (!Name.starts_with(".") &&
      !is_contained(
          {"", "b", "w", "d", "f", "h", "m2", "m4", "m8", "lo16", "hi16"},
          Name))
    return std::nullopt;
  Out.Shape += Name;
  return Out;
}

} // namespace regbench::triage
