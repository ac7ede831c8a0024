#include "workers/probe/runtime/CodeCache.h"

#include "workers/probe/runtime/Gate.h"
#include "workers/probe/runtime/Modules.h"

#include <sys/mman.h>

namespace regbench::probe {
namespace {

constexpr size_t HotBytes = 192 * MiB;
constexpr size_t ZoneBytes = 256 * MiB;
constexpr size_t Reach = 2047 * MiB;

Array<Zone, 64> Zones;
Array<Exit, size_t(1) << 22> Exits;

bool serves(Address ZoneStart, const Module &M) {
  return std::max(ZoneStart + ZoneBytes, M.End) - std::min(ZoneStart, M.Start) <
         Reach;
}

Zone *findZone(const Module &M) {
  const auto Found = std::ranges::find_if(
      Zones, [&](const Zone &Z) { return serves(Z.Start, M); });
  return Found == Zones.end() ? nullptr : Found;
}

Zone *zoneHolding(Address Where) {
  const auto Found = std::ranges::find_if(
      Zones, [&](const Zone &Z) { return Where - Z.Start < ZoneBytes; });
  return Found == Zones.end() ? nullptr : Found;
}

bool mapZone(const Module &M) {
  const Address Anchor = alignDown(M.Start, ZoneBytes);
  // Below the module if possible, where neither the stack nor the break grows.
  for (const int Step : {-2, -3, -4, -5, 6, 5, 4, 3}) {
    const Address Start = Anchor + Step * ZoneBytes;
    if (int64_t(Start) > 0 && serves(Start, M) &&
        reserve(Start, ZoneBytes, PROT_READ | PROT_WRITE | PROT_EXEC,
                /*HugePages=*/true)) {
      Zones.add({Start, Assembler(Start, HotBytes),
                 Assembler(Start + HotBytes, ZoneBytes - HotBytes)});
      return true;
    }
  }
  return false;
}

} // namespace

Address Zone::near(Address Target) {
  if (Hot.reaches(Target))
    return Target;
  const Address Stub = Cold.here();
  Cold.jumpFar(Target);
  return Stub;
}

bool mapZones() {
  return std::ranges::all_of(
      modules(), [](const Module &M) { return findZone(M) || mapZone(M); });
}

Zone &zoneFor(Address Where) {
  const Module *M = moduleOfCode(Where);
  Zone *Found = M ? findZone(*M) : zoneHolding(Where);
  if (!Found)
    giveUp(Obstacle::NewCode);
  return *Found;
}

bool isTranslatedCode(Address Where) { return zoneHolding(Where); }

Address emitExit(Assembler &Code, const Exit &What) {
  static Snippet Store, Leave;
  const Address Start = Code.here();
  const uint32_t Number = Exits.size();
  Exits.add(What);
  Store.emit(Code, [](Assembler &Once) {
    Once.emit(ZYDIS_MNEMONIC_MOV,
              {absolute(&gate().ExitNumber, sizeof(Number)), imm(0)});
  });
  std::memcpy(at<void>(Code.here() - sizeof(Number)), &Number, sizeof(Number));
  Leave.emit(Code, [](Assembler &Once) {
    Once.emit(ZYDIS_MNEMONIC_JMP, {absolute(&gate().Entry)});
  });
  return Start;
}

const Exit &currentExit() { return Exits[gate().ExitNumber]; }

} // namespace regbench::probe
