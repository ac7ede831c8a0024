#include "workers/probe/runtime/Memory.h"

#include <sys/mman.h>
#include <unistd.h>

namespace regbench::probe {

constexpr size_t PageBytes = 4096, HugePageBytes = 2 * MiB;
constexpr size_t ArenaBytes = 2048 * MiB;

void giveUp(Obstacle Why) {
  exchange().Out.Why = Why;
  ::_exit(1);
}

bool reserve(Address Where, size_t Bytes, int Protection, bool HugePages) {
  void *Mapped = ::mmap(
      at<void>(Where), Bytes, Protection,
      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
  if (Mapped == MAP_FAILED)
    return false;
  ::madvise(Mapped, Bytes, MADV_DONTFORK);
  if (HugePages)
    ::madvise(Mapped, Bytes, MADV_HUGEPAGE);
  return true;
}

void *allocate(size_t Bytes, bool HugePages) {
  static size_t Used = 0;
  if (!Used && !reserve(ArenaAddress, ArenaBytes, PROT_READ | PROT_WRITE,
                        /*HugePages=*/false))
    giveUp(Obstacle::Capacity);
  const size_t Page = HugePages ? HugePageBytes : PageBytes;
  const size_t Start = alignUp(Used, Page);
  Used = Start + alignUp(Bytes, Page);
  if (Used > ArenaBytes)
    giveUp(Obstacle::Capacity);
  if (HugePages)
    ::madvise(at<void>(ArenaAddress + Start), Used - Start, MADV_HUGEPAGE);
  return at<void>(ArenaAddress + Start);
}

void release(Address Where, size_t Bytes) {
  ::madvise(at<void>(Where), Bytes, MADV_DONTNEED);
}

AddressMap::Slot &AddressMap::slot(Address Key) const {
  constexpr Address GoldenRatio = 0x9e3779b97f4a7c15;
  const size_t Mask = (size_t(1) << Bits) - 1;
  // Neighbours in the code get neighbouring slots, which spares cache misses.
  size_t Index =
      ((Key / 256 * GoldenRatio >> (64 - Bits)) + Key % 256 / 16) & Mask;
  while (Slots[Index].Key && Slots[Index].Key != Key)
    Index = (Index + 1) & Mask;
  return Slots[Index];
}

void AddressMap::clear() {
  if (Slots)
    release(addressOf(Slots), sizeof(Slot) << Bits);
  Size = 0;
}

void AddressMap::set(Address Key, Address Value) {
  if (const size_t Capacity = Slots ? size_t(1) << Bits : 0;
      Size * 2 >= Capacity) {
    Slot *Old = Slots;
    Bits = Old ? Bits + 1 : 18;
    Slots =
        static_cast<Slot *>(allocate(sizeof(Slot) << Bits, /*HugePages=*/true));
    for (size_t I = 0; I < Capacity; ++I)
      if (Old[I].Key)
        slot(Old[I].Key) = Old[I];
    release(addressOf(Old), Capacity * sizeof(Slot));
  }
  Slot &Found = slot(Key);
  Size += !Found.Key;
  Found = {Key, Value};
}

} // namespace regbench::probe
