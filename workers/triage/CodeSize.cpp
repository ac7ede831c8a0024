// Only instructions, labels and in-line data reach the assembler.

#include "workers/triage/CodeSize.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench::triage {
namespace {

/// Longer lines could nest expressions deeply enough to exhaust the stack.
constexpr size_t MaxLineBytes = 1000;

/// A triple and features that accept as much of the target as possible.
std::pair<StringRef, StringRef> assemblerFor(Machine For, StringRef Text) {
  if (For.Target == "X86") {
    const bool Is32Bit =
        For.Triple.empty() ? Text.contains("\tretl") || Text.contains("\tcalll")
                           : !For.Triple.contains("64");
    return {Is32Bit ? "i686-linux" : "x86_64-linux", ""};
  }
  if (For.Target == "ARM") {
    // Tag_MVE_arch, or a triple of the microcontroller profile.
    if (Text.contains(".eabi_attribute\t48,") || For.Triple.contains("m.main"))
      return {"thumbv8.1m.main-none-eabi",
              "+mve.fp,+fp64,+lob,+pacbti,+8msecext"};
    return {"armv8.6a-none-eabi", "+neon,+crypto,+fullfp16,+fp16fml"};
  }
  if (For.Target == "RISCV")
    return {Text.contains("\"rv32") ? "riscv32" : "riscv64", ""};
  if (For.Target == "Hexagon")
    return {"hexagon", "+v79,+hvxv79,+hvx-length128b,+hvx-qfloat,+hvx-ieee-fp,"
                       "+audio"};
  return {};
}

bool setsMode(StringRef Directive) {
  return is_contained({".code", ".code16", ".code32", ".code64", ".syntax",
                       ".intel_syntax", ".att_syntax", ".option", ".attribute"},
                      Directive);
}

bool takesRoom(StringRef Text) {
  const StringRef Directive = firstWord(Text);
  unsigned Power = 0;
  if (Directive == ".p2align")
    return !Text.drop_front(Directive.size())
                .ltrim()
                .consumeInteger(10, Power) &&
           Power <= 8;
  return is_contained(
      {".byte", ".short", ".half", ".word", ".long", ".quad", ".insn"},
      Directive);
}

/// Whether a directive, such as .include or .rept, could hide in \p Text.
bool mayHideDirective(StringRef Text) {
  if (Text.size() > MaxLineBytes || Text.contains("/*") || Text.contains('"'))
    return true;
  char Previous = 0;
  for (const auto [I, C] : enumerate(Text)) {
    if (!isPrint(C) && C != '\t')
      return true;
    if (C == '.' && StringRef(";:{}").contains(Previous) &&
        !Text.substr(I).starts_with(".L"))
      return true;
    if (!isBlank(C))
      Previous = C;
  }
  return Text.starts_with(".") && !Text.starts_with(".L") && Text.contains(';');
}

} // namespace

CodeSizer::CodeSizer(Machine For, StringRef WholeText) {
  std::tie(Triple, Features) = assemblerFor(For, WholeText);
}

void CodeSizer::addLine(StringRef Line) {
  (Source += Line) += '\n';
  ++Lines;
}

void CodeSizer::add(ArrayRef<Statement> Statements, bool IsFunction) {
  if (Triple.empty()) {
    if (IsFunction)
      LastLines.push_back(0);
    return;
  }
  if (IsFunction) {
    addLine(".p2align 6");
    addLine(boundary(LastLines.size(), "begin") + ":");
  }
  // Pools and tables in other sections come before or after the instructions.
  bool InCode = false;
  for (const Statement &S : Statements) {
    if (S.Is == Role::Note)
      continue;
    const StringRef Word = firstWord(S.Text);
    if (S.Is == Role::Instruction)
      InCode = true;
    else if (Word == ".section" || Word.contains("func_end"))
      InCode = false;
    const bool IsLocalLabel = S.Is == Role::Label && IsFunction &&
                              (Word.starts_with(".L") || Word.starts_with("L"));
    if (S.Is == Role::Instruction || IsLocalLabel ||
        (InCode && takesRoom(S.Text)))
      addLine(mayHideDirective(S.Text) ? ".err" : S.Text);
    else if (setsMode(Word) && Triple != "hexagon" &&
             all_of(S.Text, [](char C) {
               return isAlnum(C) || StringRef("\t ._,+-\"").contains(C);
             }))
      addLine(S.Text);
  }
  if (IsFunction) {
    addLine(boundary(LastLines.size(), "end") + ":");
    LastLines.push_back(Lines);
  }
}

Sizes CodeSizer::sizes() const {
  if (Triple.empty() || LastLines.empty())
    return Sizes(LastLines.size());
  return assembleApart(Triple, Features, LastLines, Source);
}

} // namespace regbench::triage
