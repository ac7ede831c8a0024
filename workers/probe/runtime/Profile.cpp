#include "workers/probe/runtime/Profile.h"

#include "workers/probe/runtime/CodeCache.h"
#include "workers/probe/runtime/Gate.h"
#include "workers/probe/runtime/Modules.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <optional>
#include <unistd.h>
#include <utility>

namespace regbench::probe {
namespace {

constexpr unsigned BlockBits = 22;
/// Further calls are counted in their caller's frame.
constexpr size_t MaxFrames = size_t(1) << 19;

struct BlockInfo {
  Address ReturnAddress;
  /// A range of BlockInstructions.
  uint32_t FirstIndex, EndIndex;
  uint32_t Weight;
  bool IsExecuted;
};

struct Activation {
  uint32_t Frame;
  /// At the function's entry, where it points to the return address.
  uint32_t StackPointer;
};

Array<BlockInfo, size_t(1) << BlockBits> Blocks;
Array<ProfileInstruction, size_t(1) << 24> BlockInstructions;

// The profile of the current case.
Array<ProfileFrame, MaxFrames> Frames;
Array<ProfileCount, size_t(1) << 23> Counts;
Array<ProfileInstruction, size_t(1) << 22> ExecutedInstructions;
Array<char, 64 * MiB> InputFunctionLines;
/// 1 + an index of Counts by frame and block, and 1 + an index of Frames by the
/// count of the calling block and the entry block.
AddressMap CountIndexes, FrameIndexes;
Array<Activation, size_t(1) << 20> CallStack;
/// The index in Counts of the last event, if that block ends in a call.
std::optional<uint32_t> PendingCall;
uint64_t TotalCost;

/// AddressMap ignores the low four bits when it picks a slot.
Address createKey(uint64_t Index, uint32_t Block) {
  return ((Index << BlockBits | Block) + 1) * 16;
}

Address getBlockStart(uint32_t Block) {
  return BlockInstructions[Blocks[Block].FirstIndex].Address;
}

/// A recursive call reuses the frame of its outermost activation.
uint32_t addFrame(const ProfileCount &Caller, uint32_t EntryBlock) {
  for (uint32_t Frame = Caller.Frame; Frame; Frame = Frames[Frame].Parent)
    if (Frames[Frame].EntryBlock == EntryBlock)
      return Frame;
  if (Frames.size() == MaxFrames)
    return 0;
  Frames.add({Caller.Frame, Caller.Block, EntryBlock});
  return Frames.size() - 1;
}

void enterFunction(uint32_t CallIndex, const BlockEvent &Event) {
  const Address Key = createKey(CallIndex, Event.Block);
  Address Entry = FrameIndexes.lookup(Key);
  if (!Entry)
    FrameIndexes.set(Key, Entry = 1 + addFrame(Counts[CallIndex], Event.Block));
  if (const uint32_t Frame = Entry - 1) {
    ++Frames[Frame].CallCount;
    CallStack.add({Frame, Event.StackPointer});
  }
}

void countEvent(const BlockEvent &Event) {
  // The stack pointer also shows returns by longjmp and from unrecorded code.
  while (CallStack.size() &&
         CallStack.end()[-1].StackPointer < Event.StackPointer)
    CallStack.pop();
  // A replaced function returns without any event.
  if (PendingCall && Blocks[Counts[*PendingCall].Block].ReturnAddress !=
                         getBlockStart(Event.Block))
    enterFunction(*PendingCall, Event);

  const uint32_t Frame = CallStack.size() ? CallStack.end()[-1].Frame : 0;
  const Address Key = createKey(Frame, Event.Block);
  Address Entry = CountIndexes.lookup(Key);
  if (!Entry) {
    Counts.add({Frame, Event.Block});
    CountIndexes.set(Key, Entry = Counts.size());
  }
  ++Counts[Entry - 1].ExecutionCount;
  const BlockInfo &Block = Blocks[Event.Block];
  TotalCost += Block.Weight;
  PendingCall.reset();
  if (Block.ReturnAddress)
    PendingCall = Entry - 1;
}

template <typename T> void writeArray(const T *Items, size_t Count) {
  const char *Next = at<char>(addressOf(Items));
  for (size_t Remaining = Count * sizeof(T); Remaining;) {
    const ssize_t Written = ::write(ProfileFD, Next, Remaining);
    if (Written <= 0)
      return;
    Next += Written;
    Remaining -= Written;
  }
}

void writeSymbol(const Symbol &Function) {
  const ProfileInstruction *First = std::ranges::lower_bound(
      ExecutedInstructions, Function.Where, {}, &ProfileInstruction::Address);
  if (First != ExecutedInstructions.end() &&
      First->Address < Function.Where + Function.Size)
    ::dprintf(ProfileFD, "S %" PRIuPTR " %zu %s\n", Function.Where,
              Function.Size, Function.Name.data());
}

void collectExecutedInstructions() {
  ExecutedInstructions.truncate(0);
  for (const ProfileCount &Count : Counts)
    Blocks[Count.Block].IsExecuted = true;
  for (BlockInfo &Block : Blocks)
    if (std::exchange(Block.IsExecuted, false))
      for (uint32_t Index = Block.FirstIndex; Index < Block.EndIndex; ++Index)
        ExecutedInstructions.add(BlockInstructions[Index]);
  std::ranges::sort(ExecutedInstructions, {}, &ProfileInstruction::Address);
}

} // namespace

// The code preserves the flags and every register.
void emitBlockProfile(Assembler &Code, std::span<const Instruction> Block) {
  const uint32_t Number = Blocks.size();
  BlockInfo &Info =
      Blocks.add({.FirstIndex = uint32_t(BlockInstructions.size())});
  for (const Instruction &Each : Block) {
    BlockInstructions.add({Each.Where, Number, Each.Weight});
    Info.Weight += Each.Weight;
  }
  Info.EndIndex = BlockInstructions.size();
  if (const Kind Last = Block.back().What; Last == Kind::Call ||
                                           Last == Kind::IndirectCall ||
                                           Last == Kind::PreservingCall)
    Info.ReturnAddress = Block.back().next();

  constexpr ZydisRegister Rcx = ZYDIS_REGISTER_RCX;
  const auto GetField = [](size_t Offset) {
    Operand Field = mem(Rcx, Offset);
    Field.mem.size = sizeof(uint32_t);
    return Field;
  };
  static Snippet LoadCursor, StoreNumber, AdvanceCursor, RestoreRcx;
  LoadCursor.emit(Code, [](Assembler &Once) {
    Once.emit(ZYDIS_MNEMONIC_MOV, {absolute(&gate().SavedRcx), reg(Rcx)});
    Once.emit(ZYDIS_MNEMONIC_MOV, {reg(Rcx), absolute(&gate().EventCursor)});
  });
  const Displacement IfDisabled = Code.jumpIfRcxIsZero();
  StoreNumber.emit(Code, [&](Assembler &Once) {
    Once.emit(ZYDIS_MNEMONIC_MOV,
              {GetField(offsetof(BlockEvent, Block)), imm(0)});
  });
  std::memcpy(at<void>(Code.here() - sizeof(Number)), &Number, sizeof(Number));
  AdvanceCursor.emit(Code, [&](Assembler &Once) {
    Once.emit(ZYDIS_MNEMONIC_MOV, {GetField(offsetof(BlockEvent, StackPointer)),
                                   reg(ZYDIS_REGISTER_ESP)});
    Once.emit(ZYDIS_MNEMONIC_LEA, {reg(Rcx), mem(Rcx, sizeof(BlockEvent))});
    Once.emit(ZYDIS_MNEMONIC_MOV, {absolute(&gate().EventCursor), reg(Rcx)});
    Once.emit(ZYDIS_MNEMONIC_MOVZX,
              {reg(ZYDIS_REGISTER_ECX), reg(ZYDIS_REGISTER_CX)});
  });
  const Displacement IfFull = Code.jumpIfRcxIsZero();
  const Displacement IfNotFull = Code.jump(Condition::Always, /*IsShort=*/true);
  IfFull.pointAt(Code.here());
  emitExit(Code, {Exit::EventsFull, Code.here() + ExitCodeBytes});
  IfDisabled.pointAt(Code.here());
  IfNotFull.pointAt(Code.here());
  RestoreRcx.emit(Code, [](Assembler &Once) {
    Once.emit(ZYDIS_MNEMONIC_MOV, {reg(Rcx), absolute(&gate().SavedRcx)});
  });
}

uint64_t consumeEvents() {
  if (!Frames.size())
    Frames.add({});
  if (BlockEvent *&Cursor = gate().EventCursor) {
    std::ranges::for_each(gate().Events, Cursor, countEvent);
    Cursor = gate().Events;
  }
  return TotalCost;
}

void setProfiling(bool IsEnabled) {
  consumeEvents();
  PendingCall.reset();
  gate().EventCursor = IsEnabled ? gate().Events : nullptr;
}

void addInputFunction(std::string_view Name, uint64_t Cost) {
  char Prefix[32];
  std::snprintf(Prefix, sizeof(Prefix), "F %" PRIu64 " ", Cost);
  for (const std::string_view Part : {std::string_view(Prefix), Name})
    for (const char Character : Part)
      InputFunctionLines.add(Character == '\n' ? ' ' : Character);
  InputFunctionLines.add('\n');
}

void writeProfile() {
  gate().EventCursor = nullptr;
  collectExecutedInstructions();
  const ProfileHeader Header{Frames.size(), Counts.size(),
                             ExecutedInstructions.size()};
  writeArray(&Header, 1);
  writeArray(Frames.begin(), Frames.size());
  writeArray(Counts.begin(), Counts.size());
  writeArray(ExecutedInstructions.begin(), ExecutedInstructions.size());
  writeArray(InputFunctionLines.begin(), InputFunctionLines.size());
  forEachSymbol(writeSymbol);
  for (const Module &M : modules()) {
    char Name[MaxPathBytes];
    const char *Slash = std::strrchr(M.File, '/');
    std::snprintf(Name, sizeof(Name), "[code of %s]",
                  Slash ? Slash + 1 : M.File);
    writeSymbol({Name, M.CodeStart, M.CodeEnd - M.CodeStart});
  }

  Frames.truncate(0);
  Counts.truncate(0);
  CallStack.truncate(0);
  InputFunctionLines.truncate(0);
  CountIndexes.clear();
  FrameIndexes.clear();
  TotalCost = 0;
}

} // namespace regbench::probe
