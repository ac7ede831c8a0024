#include "workers/probe/RowProfile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

using namespace llvm;

namespace regbench {

template <typename T>
static bool consumeArray(StringRef &Bytes, uint64_t Count,
                         std::vector<T> &Items) {
  if (Count > Bytes.size() / sizeof(T))
    return false;
  Items.resize(Count);
  std::copy_n(Bytes.data(), Count * sizeof(T),
              reinterpret_cast<char *>(Items.data()));
  Bytes = Bytes.drop_front(Count * sizeof(T));
  return true;
}

static void parseLines(StringRef Text, RowProfile &Profile) {
  Profile.Symbols.push_back({.Name = "[unknown code]"});
  for (StringRef Line : split(Text, '\n')) {
    uint64_t Number = 0, Size = 0;
    const auto ConsumeNumber = [&](uint64_t &Value) {
      return !Line.consumeInteger(10, Value) && Line.consume_front(" ");
    };
    if (Line.consume_front("F ") && ConsumeNumber(Number))
      Profile.InputFunctions[Line.str()] += Number;
    else if (Line.consume_front("S ") && ConsumeNumber(Number) &&
             ConsumeNumber(Size))
      Profile.Symbols.push_back({Number, Size, Line.str()});
  }
}

// The compiler can write to the profile, so nothing in it is trusted.
Expected<RowProfile> RowProfile::parse(StringRef Bytes) {
  RowProfile Profile;
  std::vector<probe::ProfileHeader> Header;
  std::vector<probe::ProfileInstruction> Instructions;
  const auto CreateMalformedError = [] {
    return failure("the probe's profile is malformed");
  };
  if (!consumeArray(Bytes, 1, Header) ||
      !consumeArray(Bytes, Header[0].FrameCount, Profile.Frames) ||
      !consumeArray(Bytes, Header[0].CountCount, Profile.Counts) ||
      !consumeArray(Bytes, Header[0].InstructionCount, Instructions))
    return CreateMalformedError();
  parseLines(Bytes, Profile);

  // Of several symbols that cover an instruction, the first counts.
  std::ranges::stable_sort(Instructions, {},
                           &probe::ProfileInstruction::Address);
  std::vector<uint32_t> SymbolIndexes(Instructions.size());
  for (const auto &[SymbolIndex, Symbol] : enumerate(Profile.Symbols))
    for (auto It =
             std::ranges::lower_bound(Instructions, Symbol.Address, {},
                                      &probe::ProfileInstruction::Address);
         It != Instructions.end() && It->Address - Symbol.Address < Symbol.Size;
         ++It)
      if (uint32_t &Index = SymbolIndexes[It - Instructions.begin()]; !Index)
        Index = SymbolIndex;
  for (const auto &[Each, Symbol] : zip(Instructions, SymbolIndexes))
    Profile.Blocks[Each.Block].push_back({Each.Address, Each.Weight, Symbol});

  for (const auto &[Index, Frame] :
       drop_begin(enumerate(Profile.Frames), !Profile.Frames.empty()))
    if (Frame.Parent >= Index || !Profile.Blocks.contains(Frame.CallBlock) ||
        !Profile.Blocks.contains(Frame.EntryBlock))
      return CreateMalformedError();
  for (const probe::ProfileCount &Count : Profile.Counts)
    if (Count.Frame >= Profile.Frames.size() ||
        !Profile.Blocks.contains(Count.Block))
      return CreateMalformedError();
  return Profile;
}

Costs RowProfile::sumBySymbol() const {
  std::vector<uint64_t> Sums(Symbols.size());
  for (const probe::ProfileCount &Count : Counts)
    for (const Instruction &Each : Blocks.at(Count.Block))
      Sums[Each.Symbol] += Count.ExecutionCount * Each.Weight;
  Costs Result;
  for (const auto &[Symbol, Sum] : zip(Symbols, Sums))
    if (Sum)
      Result[Symbol.Name] += Sum;
  return Result;
}

} // namespace regbench
