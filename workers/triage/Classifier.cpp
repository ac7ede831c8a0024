// Pairs the parts of two outputs, and tries the kinds from mildest to worst.

#include "workers/triage/Classifier.h"

#include "support/DiffKinds.h"
#include "workers/triage/Renaming.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regbench::triage {
namespace {

using Statements = std::vector<Statement>;

auto only(ArrayRef<Statement> All, Role Is) {
  return make_filter_range(All,
                           [Is](const Statement &S) { return S.Is == Is; });
}

Statements codeOf(ArrayRef<Statement> All) {
  Statements Code;
  copy_if(All, std::back_inserter(Code), [](const Statement &S) {
    return S.Is != Role::Note && S.Is != Role::LiveIns;
  });
  return Code;
}

/// What has to keep its order: data, and the labels that name it.
Statements dataOf(ArrayRef<Statement> Code) {
  Statements Data;
  bool BeforeData = false;
  for (const Statement &S : reverse(Code)) {
    if (S.Is != Role::Label)
      BeforeData = S.Is != Role::Instruction;
    if (BeforeData)
      Data.push_back(S);
  }
  return Data;
}

bool isReordering(ArrayRef<Statement> Base, ArrayRef<Statement> Head) {
  if (Base.size() != Head.size() || dataOf(Base) != dataOf(Head))
    return false;
  DenseMap<StringRef, size_t> Unmatched;
  for (const Statement &S : Base)
    ++Unmatched[S.Text];
  return all_of(Head,
                [&](const Statement &S) { return Unmatched[S.Text]-- > 0; });
}

/// Whether the same lists stand between the same statements.
bool haveSameLiveIns(ArrayRef<Statement> Base, ArrayRef<Statement> Head) {
  const auto NoNote = [](const Statement &S) { return S.Is != Role::Note; };
  return equal(make_filter_range(Base, NoNote),
               make_filter_range(Head, NoNote));
}

/// Whether each unwind directive is the same, and follows the same instruction.
bool haveSameUnwindInfo(ArrayRef<Statement> Base, ArrayRef<Statement> Head) {
  const auto IsRelevant = [](const Statement &S) {
    return S.Is == Role::Note ? S.Text.starts_with(".cfi_")
                              : S.Is != Role::LiveIns;
  };
  return equal(make_filter_range(Base, IsRelevant),
               make_filter_range(Head, IsRelevant));
}

/// Whether the statement describes unwinding: Windows SEH, ARM EHABI, or CFI in
/// MIR.
bool isUnwindStatement(const Statement &S) {
  const StringRef Word = firstWord(S.Text);
  return Word.starts_with(".seh_") ||
         is_contained({".save", ".vsave", ".pad", ".setfp", ".movsp",
                       ".cantunwind", ".unwind_raw"},
                      Word) ||
         S.Text.contains("CFI_INSTRUCTION ");
}

class Classifier {
public:
  Classifier(StringRef Target, function_ref<TablePair()> Tables)
      : Target(Target), Tables(Tables) {}

  void compare(StringRef Name, const Listing &Base, const Listing &Head) {
    DenseMap<StringRef, const Part *> Unmatched;
    for (const Part &Piece : Base.Parts)
      Unmatched[Piece.Key] = &Piece;
    const Part *Previous = nullptr;
    bool Moved = false;
    for (const Part &New : Head.Parts) {
      const Part *Old = Unmatched.lookup(New.Key);
      Unmatched.erase(New.Key);
      if (Old && !New.Function.empty())
        Moved |= std::exchange(Previous, Old) > Old;
      if (!Old || Old->Text != New.Text)
        add(Name, Base, Old ? *Old : Part{New.Key}, Head, New);
    }
    for (const Part &Old : Base.Parts)
      if (Unmatched.contains(Old.Key))
        add(Name, Base, Old, Head, Part{Old.Key});
    if (Moved)
      Changes.push_back({.Key = keyOf(Name, nullptr),
                         .StreamName = Name,
                         .Form = Head.Form,
                         .Kind = Head.Form == Format::Log
                                     ? v1::DIFF_KIND_DIAGNOSTICS
                                     : v1::DIFF_KIND_REORDERED});
  }

  std::vector<Change> Changes;

private:
  void add(StringRef Name, const Listing &Base, const Part &Old,
           const Listing &Head, const Part &New) {
    Change &C = Changes.emplace_back(
        Change{keyOf(Name, &New), Name, Head.Form, Old, New});
    if (Base.Form == Format::Log && Head.Form == Format::Log &&
        (Old.Function.empty() || New.Function.empty()))
      C.Kind = v1::DIFF_KIND_DIAGNOSTICS;
    else if (Base.Form == Head.Form && Old.Function == New.Function)
      C.Kind = kindOf(statementsOf(Base, Old), statementsOf(Head, New), C);
  }

  v1::DiffKind kindOf(const Statements &Base, const Statements &Head,
                      Change &C) const {
    const Statements Old = codeOf(Base);
    const Statements New = codeOf(Head);
    if (Old != New) {
      const auto IsCode = [](const Statement &S) {
        return !isUnwindStatement(S);
      };
      if (equal(make_filter_range(Old, IsCode), make_filter_range(New, IsCode)))
        return v1::DIFF_KIND_UNWIND;
      if (C.function().empty())
        return v1::DIFF_KIND_CODEGEN;
      // Two swapped instructions can look like a renaming too.
      if (isReordering(Old, New))
        return v1::DIFF_KIND_REORDERED;
      return isRenaming(Old, New, C.Form, Target) ? v1::DIFF_KIND_RENAMED
                                                  : v1::DIFF_KIND_CODEGEN;
    }
    if (!haveSameUnwindInfo(Base, Head))
      return v1::DIFF_KIND_UNWIND;
    if (haveSameLiveIns(Base, Head))
      return v1::DIFF_KIND_COMMENTS;
    const TablePair Known = Tables();
    C.Units = compareLiveIns(Base, Head, Known.Base, Known.Head);
    if (!equal(only(Base, Role::Note), only(Head, Role::Note)))
      return v1::DIFF_KIND_COMMENTS;
    return C.Units.Gained.empty() && C.Units.Lost.empty()
               ? v1::DIFF_KIND_LIVEINS_SAME_UNITS
               : v1::DIFF_KIND_LIVEINS_CHANGED_UNITS;
  }

  StringRef Target;
  function_ref<TablePair()> Tables;
};

const Stream *findStream(const Output &Run, StringRef Name) {
  const auto Found =
      find_if(Run.streams(), [&](const Stream &S) { return S.Name == Name; });
  return Found == Run.streams().end() ? nullptr : &*Found;
}

} // namespace

std::vector<Change> classify(const Output &Base, const Output &Head,
                             StringRef Target,
                             function_ref<TablePair()> Tables) {
  Classifier Parts(Target, Tables);
  for (const Stream &New : Head.streams()) {
    const Stream *Old = findStream(Base, New.Name);
    const Listing Nothing{New.Content.Form};
    Parts.compare(New.Name, Old ? Old->Content : Nothing, New.Content);
  }
  for (const Stream &Old : Base.streams())
    if (!findStream(Head, Old.Name))
      Parts.compare(Old.Name, Old.Content, Listing{Old.Content.Form});
  return std::move(Parts.Changes);
}

v1::DiffKind worstKind(ArrayRef<Change> Changes) {
  v1::DiffKind Worst = v1::DIFF_KIND_UNSPECIFIED;
  for (const Change &C : Changes)
    if (rankOf(C.Kind) < rankOf(Worst))
      Worst = C.Kind;
  return Worst;
}

bool isCodeKind(v1::DiffKind Kind) {
  return is_contained({v1::DIFF_KIND_NONDETERMINISTIC, v1::DIFF_KIND_CODEGEN,
                       v1::DIFF_KIND_UNWIND, v1::DIFF_KIND_REORDERED,
                       v1::DIFF_KIND_RENAMED},
                      Kind);
}

} // namespace regbench::triage
