#include "workers/execution/Splicer.h"

#include "workers/triage/LocalLabels.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace regbench::triage;

namespace regbench::execution {

/// The machine outliner numbers these on each side by itself.
constexpr StringLiteral OutlinedPrefix = "OUTLINED_FUNCTION_";
constexpr StringLiteral HeadSuffix = "_head";

static bool switchesSection(StringRef Directive) {
  return is_contained({".section", ".text", ".data", ".bss"}, Directive);
}

/// Splits \p Assembly into chunks that each start with their section, without
/// comments and debug information. Adds the local labels that functions define
/// to \p Labels.
static std::vector<Splicer::Chunk> splitAssembly(StringRef Assembly,
                                                 StringSet<> &Labels) {
  const Listing Whole = splitListing(Assembly, Format::Assembly);
  std::vector<Splicer::Chunk> Chunks;
  StringRef Section = ".text";
  for (const Part &Each : Whole.Parts) {
    Splicer::Chunk &Next = Chunks.emplace_back(Each.Function.str());
    const auto IsDebugInfo = [&] { return Section.contains(".debug_"); };
    if (!IsDebugInfo())
      Next.Text = Section.str() + "\n";
    std::vector<Statement> Code;
    for (const Statement &Line : statementsOf(Whole, Each)) {
      const StringRef Word = firstWord(Line.Text);
      if (switchesSection(Word))
        Section = Line.Text;
      if (IsDebugInfo() ||
          (Line.Is == Role::Note && !Word.starts_with(".cfi_")))
        continue;
      (Next.Text += Line.Text) += '\n';
      if (!switchesSection(Word))
        Code.push_back(Line);
      // Other functions refer to the local alias of a function.
      if (Line.Is == Role::Label && !Each.Function.empty() &&
          !Word.contains("$local"))
        Labels.insert(Word.drop_back());
    }
    Next.NormalizedCode = normalizeLabels(Code);
  }
  return Chunks;
}

Splicer::Splicer(StringRef Base, StringRef Head) {
  PerSide<StringSet<>> Labels;
  Chunks = {splitAssembly(Base, Labels.Base), splitAssembly(Head, Labels.Head)};
  // Counters that run through the whole file would make the labels collide.
  for (Chunk &Each : Chunks.Head) {
    Each.Text = renameSymbols(Each.Text, ".L", [&](StringRef Label) {
      if (!Labels.Head.contains(Label))
        return Label.str();
      if (Each.Function.empty())
        LabelsInData.push_back("\n" + Label.str() + HeadSuffix.str() + ":");
      return (Label + HeadSuffix).str();
    });
    Each.Text = renameSymbols(Each.Text, OutlinedPrefix, [](StringRef Name) {
      return (Name + HeadSuffix).str();
    });
    if (Each.Function.starts_with(OutlinedPrefix))
      Each.Function += HeadSuffix;
  }
  for (const v1::Side Side : BothSides)
    for (const Chunk &Each : Chunks[Side])
      if (!Each.Function.empty())
        Functions[Each.Function][Side] = &Each;
}

std::vector<std::string> Splicer::findChangedFunctions() const {
  PerSide<std::string> Data;
  for (const v1::Side Side : BothSides)
    for (const Chunk &Each : Chunks[Side])
      if (Each.Function.empty())
        Data[Side] += Each.NormalizedCode;
  std::vector<std::string> Names;
  if (Data.Base == Data.Head)
    for (const auto &[Name, Sides] : Functions)
      if (Sides.Base && Sides.Head &&
          Sides.Base->NormalizedCode != Sides.Head->NormalizedCode)
        Names.push_back(Name);
  return Names;
}

std::string Splicer::splice(ArrayRef<std::string> HeadFunctions) const {
  // Data that holds addresses of blocks has to match their function.
  const bool UsesHeadData = any_of(HeadFunctions, [&](const std::string &Name) {
    return any_of(LabelsInData, [&](const std::string &Definition) {
      return Functions.at(Name).Head->Text.contains(Definition);
    });
  });
  const v1::Side DataSide = UsesHeadData ? v1::SIDE_HEAD : v1::SIDE_BASE;
  std::string Assembly;
  for (const Chunk &Each : Chunks[DataSide]) {
    const Chunk *Selected = nullptr;
    if (!Each.Function.empty())
      Selected =
          Functions.at(Each.Function)[is_contained(HeadFunctions, Each.Function)
                                          ? v1::SIDE_HEAD
                                          : v1::SIDE_BASE];
    Assembly += (Selected ? *Selected : Each).Text;
  }
  for (const PerSide<const Chunk *> &Sides : make_second_range(Functions))
    if (!Sides[DataSide])
      Assembly += (Sides.Base ? Sides.Base : Sides.Head)->Text;
  return Assembly;
}

} // namespace regbench::execution
