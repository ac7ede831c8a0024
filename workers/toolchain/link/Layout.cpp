#include "workers/toolchain/link/Layout.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MathExtras.h"

#include <random>

using namespace llvm;

namespace regbench::toolchain {

std::vector<uint64_t> placeData(ArrayRef<Datum> Data, ArrayRef<Datum> Base,
                                unsigned Layout) {
  constexpr uint64_t PageBytes = 4096;
  constexpr uint64_t MaxGapBytes = 64;
  struct Slot {
    uint64_t Begin, End;
  };

  std::mt19937_64 Random(Layout);
  auto Order = to_vector(seq(Base.size()));
  if (Layout)
    llvm::shuffle(Order.begin(), Order.end(), Random);
  StringMap<Slot> Slots;
  uint64_t End = Layout ? Random() % PageBytes : 0;
  for (size_t Index : Order) {
    const Datum &Item = Base[Index];
    const uint64_t Begin = alignTo(End, Item.Alignment);
    End = Begin + Item.Size + (Layout ? Random() % MaxGapBytes : 0);
    // The gap is no part of the slot, so that what fits does in every layout.
    Slots[Item.Key] = {Begin, Begin + Item.Size};
  }

  std::vector<uint64_t> Offsets;
  for (const Datum &Item : Data) {
    const auto Found = Slots.find(Item.Key);
    if (Found != Slots.end()) {
      const Slot &Own = Found->second;
      if (Own.Begin % Item.Alignment == 0 && Own.Begin + Item.Size <= Own.End) {
        Offsets.push_back(Own.Begin);
        continue;
      }
      // What has grown at least keeps its place within a page.
      End = alignTo(End, PageBytes, Own.Begin);
    }
    Offsets.push_back(alignTo(End, Item.Alignment));
    End = Offsets.back() + Item.Size;
  }
  return Offsets;
}

} // namespace regbench::toolchain
