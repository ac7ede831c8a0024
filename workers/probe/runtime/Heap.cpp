#include "workers/probe/runtime/Heap.h"

#include "workers/probe/runtime/Tally.h"
#include "workers/probe/runtime/Translator.h"

#include <cstdlib>
#include <sys/mman.h>
#include <utility>

/// Where glibc's sbrk believes that the break is.
extern "C" void *CurrentBreak asm("__curbrk")
    __attribute__((visibility("default")));

namespace regbench::probe {
namespace {

constexpr size_t StartUpBytes = 64 * MiB;
constexpr size_t MinHeapBytes = 1024 * MiB, MaxHeapBytes = 65536 * MiB;
/// The address space that the runtime's other mappings need.
constexpr size_t OtherMappingBytes = 3072 * MiB;
/// Less than the maximum only under `ulimit -v` or strict overcommit.
size_t HeapBytes = MaxHeapBytes;
/// Of each segment, this much stays mapped between cases.
constexpr size_t ResidentBytes = 16 * MiB;

/// The break moves through one segment during start-up, then through another.
struct Segment {
  Address Start, Break, Limit;
};
Segment Segments[2];
Segment *Current;

struct Mapping {
  Address Start;
  size_t Bytes;
  bool IsAnonymous;
};
Array<Mapping, 65536> Mappings;
size_t MappedBytes;

void enter(Segment &S, Address Start, size_t Bytes) {
  S = {Start, Start, Start + Bytes};
  Current = &S;
  CurrentBreak = at<void>(S.Start);
}

uint64_t nextRandom(uint64_t &State) {
  State = State * 6364136223846793005 + 1442695040888963407;
  return State >> 33;
}

/// Runs translated, since malloc's system calls have to reach the runtime.
void drainAndScatter(Address SegmentStart, uint32_t Layout) {
  constexpr int SmallestChunk = 24, LargestCachedChunk = 1032, Step = 16;
  // Another allocator's chunks never come from the segment.
  if (addressOf(std::malloc(MiB / 4)) - SegmentStart < MaxHeapBytes) {
    while (addressOf(std::malloc(4096)) < SegmentStart)
      ;
    for (int Size = LargestCachedChunk; Size >= SmallestChunk; Size -= Step)
      while (addressOf(std::malloc(Size)) < SegmentStart)
        ;
  }
  scatterHeap(Layout);
}

} // namespace

uint64_t layoutSeed(uint32_t Layout) {
  uint64_t State = Layout * 0x9e3779b97f4a7c15;
  return Layout ? nextRandom(State) | 1 : 0;
}

void scatterHeap(uint32_t Layout) {
  uint64_t Seed = layoutSeed(Layout);
  if (!Seed)
    return;
  // A shift alone would keep the order of objects, which output can depend on.
  void *Chunks[512];
  for (void *&Chunk : Chunks) {
    const size_t Range = size_t(64) << nextRandom(Seed) % 8;
    Chunk = std::malloc(16 + nextRandom(Seed) % Range);
  }
  for (size_t I = 0; I < std::size(Chunks); ++I)
    std::free(
        std::exchange(Chunks[nextRandom(Seed) % std::size(Chunks)], nullptr));
}

bool prepareHeap() {
  for (; HeapBytes >= MinHeapBytes; HeapBytes /= 2) {
    const size_t Bytes = StartUpBytes + HeapBytes;
    if (reserve(HeapAddress, Bytes + OtherMappingBytes, PROT_READ | PROT_WRITE,
                /*HugePages=*/true))
      return ::munmap(at<void>(HeapAddress + Bytes), OtherMappingBytes) == 0;
  }
  return false;
}

void startHeap() { enter(Segments[0], HeapAddress, StartUpBytes); }

void settleHeap() {
  if (Current != &Segments[0])
    return;
  enter(Segments[1], HeapAddress + StartUpBytes, HeapBytes);
  const Uncounted Meanwhile;
  translated(drainAndScatter)(Current->Start, exchange().In.Layout);
}

void admitMemory(size_t Bytes) {
  uint64_t Used = MappedBytes + Bytes;
  for (const Segment &S : Segments)
    Used += S.Break - S.Start;
  if (Used > exchange().In.MemoryBytes)
    giveUp(Obstacle::MemoryLimit);
  exchange().Out.PeakBytes = std::max(exchange().Out.PeakBytes, Used);
}

Address moveBreak(Address Wanted) {
  Segment &S = *Current;
  if (Wanted < S.Start || Wanted > S.Limit)
    return S.Break;
  if (Wanted > S.Break)
    admitMemory(Wanted - S.Break);
  else
    std::memset(at<void>(Wanted), 0, S.Break - Wanted);
  return S.Break = Wanted;
}

void noteMapping(Address Start, size_t Bytes, bool IsAnonymous) {
  Mappings.add({Start, Bytes, IsAnonymous});
  MappedBytes += IsAnonymous ? Bytes : 0;
}

bool forgetMapping(Address Start, size_t Bytes) {
  Mapping *Found = std::ranges::find(Mappings, Start, &Mapping::Start);
  if (Found == Mappings.end() || Found->Bytes != Bytes)
    giveUp(Obstacle::NewCode);
  const bool IsAnonymous = Found->IsAnonymous;
  MappedBytes -= IsAnonymous ? Bytes : 0;
  *Found = Mappings.pop();
  return IsAnonymous;
}

void resetHeap() {
  while (Mappings.size()) {
    const Mapping Left = Mappings.pop();
    ::munmap(at<void>(Left.Start), Left.Bytes);
  }
  MappedBytes = 0;
  for (Segment &S : Segments) {
    const Address Kept = std::min(S.Break, S.Start + ResidentBytes);
    std::memset(at<void>(S.Start), 0, Kept - S.Start);
    if (S.Break > Kept)
      release(Kept, S.Break - Kept);
    S = {};
  }
}

} // namespace regbench::probe
