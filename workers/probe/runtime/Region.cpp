#include "workers/probe/runtime/Region.h"

namespace regbench::probe {
namespace {

/// A branch that goes further than this from the entry leaves the region.
constexpr size_t WindowBytes = 128 << 10;

/// As they are found, and in the order of their addresses.
Array<Instruction, WindowBytes> Instructions, Sorted;
/// What each sweep has added.
Array<std::span<Instruction>, WindowBytes> Sweeps;
Array<Address, WindowBytes> Pending;
Address WindowStart;
/// For each byte of the window, 1 + the index of the instruction there.
uint32_t *Positions;

bool inWindow(Address Where) { return Where - WindowStart < WindowBytes; }

/// Adds the instructions from \p Where up to the first that cannot go on.
void sweep(Address Where, const Module &M, const AddressMap &Known) {
  for (bool IsFirst = true, AfterCall = false; inWindow(Where);
       IsFirst = false) {
    if (Instruction *Seen = findInRegion(Where)) {
      Seen->IsBranchTarget = true;
      return;
    }
    Instruction I = decode(Where, M);
    // Padding after a call suggests that it does not return.
    if (AfterCall && I.What == Kind::NoOperation)
      return;
    I.IsBranchTarget = IsFirst;
    Instructions.add(I);
    Positions[Where - WindowStart] = Instructions.size();
    if ((I.What == Kind::Jump || I.What == Kind::ShortJump) &&
        !Known.lookup(I.Target))
      Pending.add(I.Target);
    else if (Instruction *Target = findInRegion(I.Target);
             Target && I.What == Kind::Jump)
      Target->IsBranchTarget = true;
    if (!I.fallsThrough())
      return;
    AfterCall = I.What == Kind::Call || I.What == Kind::IndirectCall;
    Where = I.next();
  }
}

} // namespace

Instruction *findInRegion(Address Where) {
  const uint32_t Position =
      inWindow(Where) ? Positions[Where - WindowStart] : 0;
  return Position ? &Instructions[Position - 1] : nullptr;
}

std::span<Instruction> discoverRegion(Address Entry, const AddressMap &Known) {
  if (!Positions)
    Positions =
        static_cast<uint32_t *>(allocate(WindowBytes * sizeof(uint32_t)));
  for (const Instruction &I : Instructions)
    Positions[I.Where - WindowStart] = 0;
  Instructions.truncate(0);
  WindowStart = Entry;

  const Module &M = *moduleOfCode(Entry);
  Sweeps.truncate(0);
  for (Pending.add(Entry); Pending.size();) {
    const size_t Before = Instructions.size();
    sweep(Pending.pop(), M, Known);
    if (Instructions.size() > Before)
      Sweeps.add({&Instructions[Before], Instructions.end()});
  }
  std::ranges::sort(
      Sweeps, {}, [](std::span<Instruction> Run) { return Run.front().Where; });
  Sorted.truncate(0);
  for (const std::span<Instruction> Run : Sweeps)
    for (const Instruction &I : Run) {
      Sorted.add(I);
      Positions[I.Where - WindowStart] = Sorted.size();
    }
  std::swap(Instructions, Sorted);
  return {Instructions.begin(), Instructions.size()};
}

} // namespace regbench::probe
