// Walks two functions token by token, and builds the map between them.

#include "workers/triage/Renaming.h"

#include "workers/triage/RegisterNames.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench::triage {
namespace {

using Name = std::pair<StringRef, unsigned>;

struct Token {
  /// What has to be equal on both sides.
  std::string Fixed;
  /// What may be renamed.
  SmallVector<Name, 4> Names;
};

bool isWordCharacter(char C) { return isAlnum(C) || C == '_' || C == '.'; }

/// Whether the last operand of \p Mnemonic is a symbol, however it is spelt.
bool endsInSymbol(StringRef Mnemonic, StringRef Target) {
  if (Target == "ARM" && Mnemonic.starts_with("b"))
    return !any_of(
        ArrayRef<StringRef>{"bx", "bic", "bf"},
        [&](StringRef Start) { return Mnemonic.starts_with(Start); });
  return Mnemonic.starts_with("b.") || Mnemonic.starts_with("call") ||
         (Mnemonic.starts_with("j") && Mnemonic != "jr" && Mnemonic != "jalr" &&
          Mnemonic != "jumpr") ||
         is_contained({"b", "bl", "adr", "adrp", "tail", "la", "lla", "lga"},
                      Mnemonic);
}

class Tokenizer {
public:
  Tokenizer(ArrayRef<Statement> Code, Format Form, StringRef Target)
      : IsAssembly(Form == Format::Assembly), Target(Target) {
    for (const Statement &S : Code) {
      if (S.Is == Role::Label)
        Labels.insert(S.Text.drop_back());
      HasSigils |= Target == "X86" && S.Text.contains('%');
    }
  }

  void start(const Statement &S) {
    Line = Rest = S.Text;
    // Numbers in a directive are never registers.
    MayHoldRegisters = !IsAssembly || S.Is == Role::Instruction;
    EndsInSymbol = endsInSymbol(firstWord(Line), Target);
  }

  bool done() const { return Rest.empty(); }

  Token next() {
    const StringRef Before = Line.drop_back(Rest.size());
    if (Rest.front() == '"')
      return {take(std::min(Rest.find('"', 1), Rest.size() - 1) + 1).str()};
    if (!isWordCharacter(Rest.front()))
      return {take(1).str()};
    const StringRef Word = take(wordSize());
    return IsAssembly ? assemblyToken(Word, Before) : mirToken(Word, Before);
  }

private:
  StringRef take(size_t Size) {
    const StringRef Taken = Rest.take_front(Size);
    Rest = Rest.drop_front(Size);
    return Taken;
  }

  /// A word takes in the range of "v[0:3]" and the second half of "r1:0".
  size_t wordSize() const {
    const size_t Size = Rest.take_while(isWordCharacter).size();
    const StringRef After = Rest.drop_front(Size);
    if (Target == "AMDGPU" && Size == 1 && After.starts_with("["))
      return Size + After.take_front(12).find(']') + 1;
    if (Target == "Hexagon" && After.size() > 1 && After[0] == ':' &&
        isDigit(After[1]))
      return Size + 1 + After.drop_front().take_while(isWordCharacter).size();
    return Size;
  }

  Token registerToken(StringRef Word) const {
    if (std::optional<SpeltRegister> Register = readRegister(Word, Target))
      return {"register " + Register->Shape, std::move(Register->Cells)};
    return {Word.str()};
  }

  /// A symbol may be called r1 too. Only its place tells.
  bool isPlaceOfSymbol(StringRef Before) const {
    if (HasSigils)
      return !Before.ends_with("%");
    const StringRef Operand = Before.take_back(24).rsplit(' ').second;
    return Rest.starts_with("@") || (Rest.empty() && EndsInSymbol) ||
           (!Before.empty() && StringRef("#:=$").contains(Before.back())) ||
           Before.ends_with("call ") || Before.ends_with("jump ") ||
           Before.ends_with(":t ") || Before.ends_with(":nt ") ||
           (Operand.starts_with("%") && Operand.count('(') == 1);
  }

  Token assemblyToken(StringRef Word, StringRef Before) const {
    if (Labels.contains(Word)) {
      if (Word.starts_with(".L") || Word.starts_with("L"))
        return {"label ", {{Word, 0}}};
      return {Word.str()};
    }
    // Only Hexagon starts an instruction with an operand.
    if (!MayHoldRegisters || isPlaceOfSymbol(Before) ||
        (Before.empty() && Target != "Hexagon"))
      return {Word.str()};
    return registerToken(Word);
  }

  Token mirToken(StringRef Word, StringRef Before) const {
    if (Before.ends_with("$"))
      return registerToken(Word);
    if (!Before.ends_with("%") && !Before.empty())
      return {Word.str()};
    StringRef Tail = Word;
    const bool IsBlock = Tail.consume_front("bb.");
    unsigned Number = 0;
    if ((!IsBlock && Before.empty()) || Tail.consumeInteger(10, Number))
      return {Word.str()};
    const StringRef Space = IsBlock ? "block " : "virtual ";
    return {(Space + Tail).str(), {{Space, Number}}};
  }

  bool IsAssembly;
  StringRef Target;
  DenseSet<StringRef> Labels;
  bool HasSigils = false;
  StringRef Line;
  StringRef Rest;
  bool MayHoldRegisters = false;
  bool EndsInSymbol = false;
};

/// The declarations of virtual registers, counted without their numbers.
DenseMap<StringRef, unsigned> declarationsOf(ArrayRef<Statement> Code) {
  DenseMap<StringRef, unsigned> Counts;
  for (const Statement &S : Code)
    if (S.Is == Role::Declaration)
      ++Counts[S.Text.starts_with("- { id:") ? S.Text.split(',').second
                                             : S.Text];
  return Counts;
}

} // namespace

bool isRenaming(ArrayRef<Statement> Base, ArrayRef<Statement> Head, Format Form,
                StringRef Target) {
  if (Base.size() != Head.size() ||
      declarationsOf(Base) != declarationsOf(Head))
    return false;
  Tokenizer Old(Base, Form, Target);
  Tokenizer New(Head, Form, Target);
  DenseMap<Name, Name> Forward;
  DenseMap<Name, Name> Backward;
  for (const auto &[Was, Is] : zip(Base, Head)) {
    if (Was.Is != Is.Is)
      return false;
    if (Was.Is == Role::Declaration)
      continue;
    Old.start(Was);
    New.start(Is);
    while (!Old.done() && !New.done()) {
      const Token From = Old.next();
      const Token To = New.next();
      if (From.Fixed != To.Fixed || From.Names.size() != To.Names.size())
        return false;
      for (const auto &[A, B] : zip(From.Names, To.Names))
        if (Forward.try_emplace(A, B).first->second != B ||
            Backward.try_emplace(B, A).first->second != A)
          return false;
    }
    if (!Old.done() || !New.done())
      return false;
  }
  return true;
}

} // namespace regbench::triage
