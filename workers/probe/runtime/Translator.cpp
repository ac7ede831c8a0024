#include "workers/probe/runtime/Translator.h"

#include "workers/probe/runtime/Gate.h"
#include "workers/probe/runtime/Indirect.h"
#include "workers/probe/runtime/Profile.h"
#include "workers/probe/runtime/Region.h"
#include "workers/probe/runtime/SystemCalls.h"
#include "workers/probe/runtime/Tally.h"
#include "workers/probe/runtime/Trace.h"

#include <atomic>
#include <sys/mman.h>

namespace regbench::probe {
namespace {

AddressMap Translations;
bool Profiling;
std::atomic<unsigned> Changes;

/// Marks a stretch in which a kill would leave the translator's data half
/// changed.
struct Changing {
  Changing() { ++Changes; }
  ~Changing() { --Changes; }
};

struct Branch {
  Displacement Field;
  Address Target;
  bool IsCall;
};

Array<Branch, size_t(1) << 18> Branches;
/// For each of the branches, whether its short form is known to reach.
Array<bool, size_t(1) << 18> Shortened;

/// The start of a block in the region that a jump can go to, if there is one.
const Instruction *localTarget(const Branch &B) {
  const Instruction *Target = B.IsCall ? nullptr : findInRegion(B.Target);
  return Target && Target->IsBranchTarget ? Target : nullptr;
}

void emitJump(Assembler &Code, Condition When, Address Target) {
  const size_t Index = Branches.size();
  Branches.add(
      {Code.jump(When, Index < Shortened.size() && Shortened[Index]), Target});
}

void copyInstruction(Assembler &Code, const Instruction &I) {
  const Address Copy = Code.here();
  Code.copy(at<void>(I.Where), I.Length);
  if (!I.RelativeOffset)
    return;
  int32_t Distance;
  std::memcpy(&Distance, at<void>(Copy + I.RelativeOffset), sizeof(Distance));
  Distance += I.Where - Copy;
  std::memcpy(at<void>(Copy + I.RelativeOffset), &Distance, sizeof(Distance));
}

void emitInstruction(Assembler &Code, const Instruction &I) {
  switch (I.What) {
  case Kind::NoOperation:
    return;
  case Kind::Plain:
  case Kind::Final:
    return copyInstruction(Code, I);
  case Kind::Floating:
    emitSuspendTally(Code);
    copyInstruction(Code, I);
    return emitResumeTally(Code);
  case Kind::Jump:
    return emitJump(Code, I.When, I.Target);
  case Kind::ShortJump: {
    copyInstruction(Code, I);
    const Displacement Taken{Code.here() - 1, /*IsShort=*/true};
    const Displacement NotTaken =
        Code.jump(Condition::Always, /*IsShort=*/true);
    Taken.pointAt(Code.here());
    emitJump(Code, Condition::Always, I.Target);
    return NotTaken.pointAt(Code.here());
  }
  case Kind::Call:
    Branches.add({Code.call(), I.Target, /*IsCall=*/true});
    return;
  case Kind::IndirectCall:
  case Kind::PreservingCall:
  case Kind::IndirectJump:
    return emitIndirectBranch(Code, I);
  case Kind::SystemCall:
    emitExit(Code, {Exit::SystemCall, I.next()});
    return;
  case Kind::Unsupported:
    emitExit(Code, {Exit::Unsupported});
    return;
  }
}

/// Emits each block: its count, its instructions, and a jump to the next one
/// unless that follows.
void emitBlocks(Assembler &Code, std::span<Instruction> Region) {
  Branches.truncate(0);
  for (size_t First = 0, End = 0; First < Region.size(); First = End) {
    unsigned Weight = 0;
    bool NextFollows;
    do {
      Weight += Region[End++].Weight;
      NextFollows =
          End < Region.size() && Region[End].Where == Region[End - 1].next();
    } while (NextFollows && !Region[End - 1].endsBlock() &&
             !Region[End].IsBranchTarget &&
             Weight + Region[End].Weight <= MaxBlockWeight);

    Region[First].Translation = Code.here();
    emitCount(Code, Weight);

    if (Profiling)
      emitBlockProfile(Code, Region.subspan(First, End - First));
    for (const Instruction &I : Region.subspan(First, End - First)) {
      emitTrace(Code, I.Where);
      emitInstruction(Code, I);
    }
    if (!NextFollows && Region[End - 1].fallsThrough())
      emitJump(Code, Condition::Always, Region[End - 1].next());
  }
}

/// Translates the region at \p Entry into the zone's next hot code.
Address translateRegion(Address Entry) {
  Zone &Z = zoneFor(Entry);
  const std::span<Instruction> Region = discoverRegion(Entry, Translations);

  // A draft with long jumps shows which can be short: distances only shrink.
  Assembler Draft = Z.Hot;
  Shortened.truncate(0);
  emitBlocks(Draft, Region);
  for (const Branch &B : Branches) {
    const Instruction *Target = localTarget(B);
    const int64_t Distance = Target ? Target->Translation - B.Field.end() : 0;
    Shortened.add(Target && Distance == int8_t(Distance));
  }
  emitBlocks(Z.Hot, Region);

  for (const Instruction &I : Region)
    if (I.IsBranchTarget && !Translations.lookup(I.Where))
      Translations.set(I.Where, I.Translation);
  for (const Branch &B : Branches) {
    if (const Instruction *Target = localTarget(B))
      B.Field.pointAt(Target->Translation);
    else if (const Address Known = Translations.lookup(B.Target))
      B.Field.pointAt(Z.near(Known));
    else
      B.Field.pointAt(emitExit(Z.Cold, {Exit::Link, B.Target, B.Field}));
  }
  return Region.front().Translation;
}

Address addLanding(Address Target, void (&EmitLanding)(Zone &, Address)) {
  const Changing Guard;
  Zone &Z = zoneFor(Target);
  const Address Landing = Z.Hot.here();
  EmitLanding(Z, Target);
  // longjmp goes to a return address, which is in translated code.
  if (const Address Known =
          isTranslatedCode(Target) ? Target : Translations.lookup(Target))
    Z.Hot.jump().pointAt(Z.near(Known));
  else
    translateRegion(Target);
  return Landing;
}

} // namespace

bool prepareTranslator(bool Profile) {
  if (!reserve(GateAddress, alignUp(sizeof(Gate), 2 * MiB),
               PROT_READ | PROT_WRITE, /*HugePages=*/true) ||
      !mapZones())
    return false;
  Profiling = Profile;
  gate().Entry = addressOf(&enterRuntime);
  prepareTally();
  prepareSlots();
  return true;
}

Address translate(Address Where) {
  if (const Address Known = Translations.lookup(Where))
    return Known;
  const Changing Guard;
  return translateRegion(Where);
}

void replaceFunction(Address Function, Address Replacement) {
  Translations.set(Function, zoneFor(Function).near(Replacement));
}

Address translateReplaced(Address Function) {
  const Changing Guard;
  return translateRegion(Function);
}

bool translatorIsSpoilt() { return Changes != 0; }

Address serveExit(Registers &Saved) {
  const Exit &Taken = currentExit();
  switch (Taken.Why) {
  case Exit::Link: {
    zoneFor(Taken.Target); // Gives up before any change if it is not code.
    const Changing Guard;
    const Address Translation = translate(Taken.Target);
    Taken.Branch.pointAt(zoneFor(Taken.Branch.Where).near(Translation));
    return Translation;
  }
  case Exit::CallMiss:
  case Exit::JumpMiss:
    zoneFor(Saved.R11);
    return addLanding(Saved.R11, Taken.Why == Exit::CallMiss ? emitCallLanding
                                                             : emitJumpLanding);
  case Exit::SystemCall:
    serveSystemCall(Saved);
    return translate(Taken.Target);
  case Exit::EventsFull:
    consumeEvents();
    return Taken.Target;
  case Exit::Unsupported:
    break;
  }
  giveUp(Obstacle::Instruction);
}

} // namespace regbench::probe
