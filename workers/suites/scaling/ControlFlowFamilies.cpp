// Families whose size is a number of basic blocks.

#include "workers/suites/scaling/Families.h"
#include "workers/suites/scaling/Patterns.h"

using namespace llvm;

namespace regbench {
namespace {

/// The handlers of an interpreter, and the start of the block that they all
/// branch to. That block has the next handler's number in %opcode.
void writeHandlers(raw_ostream &OS, unsigned Count) {
  OS << "\n  br label %dispatch";
  chain(OS, R"(
handler#:
  %operand# = load volatile i32, ptr %p
  %state# = add i32 %operand#, %state
  store volatile i32 #, ptr %p
  br label %dispatch)",
        Count);
  OS << "\nexit:\n  ret i32 %state\ndispatch:\n  %state = phi i32 [ %x, %entry "
        "]";
  chain(OS, ", [ %state#, %handler# ]", Count);
  OS << "\n  %opcode = load volatile i32, ptr %p";
}

/// Size: the predecessors and successors of a computed goto.
void writeIndirectBranches(raw_ostream &OS, unsigned Size) {
  writeHandlers(OS, Size);
  OS << R"(
  %entry.address = getelementptr ptr, ptr @handlers, i32 %opcode
  %target = load ptr, ptr %entry.address
  indirectbr ptr %target, [ label %exit)";
  chain(OS, ", label %handler#", Size);
  OS << " ]";
}

void writeHandlerTable(raw_ostream &OS, unsigned Size) {
  write(OS, "@handlers = constant [# x ptr] [ ptr blockaddress(@f, %exit)",
        Size + 1);
  chain(OS, ", ptr blockaddress(@f, %handler#)", Size);
  OS << " ]\n";
}

/// Size: the predecessors and successors of a jump table with no default.
void writeSwitchLoop(raw_ostream &OS, unsigned Size) {
  writeHandlers(OS, Size);
  OS << "\n  switch i32 %opcode, label %invalid [ i32 0, label %exit";
  chain(OS, "\n    i32 #, label %handler#", Size);
  OS << " ]\ninvalid:\n  unreachable";
}

/// Size: the predecessors of one block.
void writeManyPredecessors(raw_ostream &OS, unsigned Size) {
  chain(OS, R"(
  %flag# = load volatile i32, ptr %p
  %test# = icmp ult i32 %flag#, %x
  br i1 %test#, label %exit, label %next#
next#:)",
        Size);
  OS << "\n  store volatile i32 %x, ptr %p\n  br label %exit\nexit:\n  ret i32 "
        "%x";
}

/// Size: loops, one after the other.
void writeManyLoops(raw_ostream &OS, unsigned Size) {
  OS << "\n  br label %after0\nafter0:";
  chain(OS, R"(
  br label %loop#
loop#:
  %flag# = load volatile i32, ptr %p
  %test# = icmp ult i32 %flag#, %x
  br i1 %test#, label %loop#, label %after#
after#:)",
        Size);
  OS << "\n  ret i32 %x";
}

/// Size: invokes. Each has a landing pad, which continues in that of the one
/// before, as the destructors of C++ do.
void writeLandingPads(raw_ostream &OS, unsigned Size) {
  OS << "\n  %result0 = load volatile i32, ptr %p";
  chain(OS, R"(
  %result# = invoke i32 @callee(i32 %result$, i32 #) to label %next# unwind label %pad#
pad#:
  %caught# = landingpad { ptr, i32 } cleanup
  br label %cleanup#
cleanup#:
  %exception$ = phi { ptr, i32 } [ %caught#, %pad# ], [ %exception#, %resumed# ]
  store volatile i32 %result$, ptr %p
  br label %resumed$
resumed#:
  br label %cleanup#
next#:)",
        Size);
  write(OS, R"(
  ret i32 %result#
last:
  %exception# = freeze { ptr, i32 } poison
  br label %resumed#
resumed0:
  resume { ptr, i32 } %exception0)",
        Size);
}

void writePersonality(raw_ostream &OS, unsigned) {
  OS << "declare i32 @__gxx_personality_v0(...)\n";
}

/// Size: blocks. One value for every 16 of them is live through them all.
void writeLiveRegisters(raw_ostream &OS, unsigned Size) {
  const unsigned LiveCount = Size / 16;
  chain(OS, "\n  %live# = load volatile i32, ptr %p", LiveCount);
  for (unsigned I = 1; I <= Size / 2; ++I)
    write(OS, R"(
  %flag# = load volatile i32, ptr %p
  %test# = icmp ult i32 %flag#, %live$
  br i1 %test#, label %side#, label %next#
side#:
  %sum# = add i32 %flag#, %live$
  store volatile i32 %sum#, ptr %p
  br label %next#
next#:)",
          I, I % LiveCount + 1);
  chain(OS, "\n  store volatile i32 %live#, ptr %p", LiveCount);
  OS << "\n  ret i32 %x";
}

/// Size: debug values. Half of them assign one variable, and each of the others
/// has a variable of its own.
void writeDebugValues(raw_ostream &OS, unsigned Size) {
  chainInBlocks(OS, R"(
  %value# = load volatile i32, ptr %p, !dbg !4
  call void @llvm.dbg.value(metadata i32 %value#, metadata !5, metadata !DIExpression()), !dbg !4
  call void @llvm.dbg.value(metadata i32 %value#, metadata !DILocalVariable(name: "v#", scope: !3, type: !6), metadata !DIExpression()), !dbg !4
  store volatile i32 %value#, ptr %p, !dbg !4)",
                Size / 2, 16);
  OS << "\n  ret i32 %x";
}

void writeDebugInfo(raw_ostream &OS, unsigned) {
  OS << R"(declare void @llvm.dbg.value(metadata, metadata, metadata)
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, isOptimized: true, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !2, line: 1, type: !DISubroutineType(types: !{}), unit: !1, spFlags: DISPFlagDefinition | DISPFlagOptimized)
!4 = !DILocation(line: 2, scope: !3)
!5 = !DILocalVariable(name: "shared", scope: !3, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
)";
}

constexpr Family ControlFlowFamilies[] = {
    {.Name = "indirect-branches",
     .SmallestSize = 16,
     .WriteBody = writeIndirectBranches,
     .WriteTrailer = writeHandlerTable,
     .NotFor = "AMDGPU"},
    {.Name = "switch-loop", .SmallestSize = 16, .WriteBody = writeSwitchLoop},
    {.Name = "many-predecessors",
     .SmallestSize = 256,
     .WriteBody = writeManyPredecessors,
     .NotFor = "AMDGPU"},
    {.Name = "many-loops", .SmallestSize = 64, .WriteBody = writeManyLoops},
    {.Name = "landing-pads",
     .SmallestSize = 32,
     .WriteBody = writeLandingPads,
     .WriteTrailer = writePersonality,
     .Attributes = "personality ptr @__gxx_personality_v0",
     .NotFor = "AMDGPU"},
    {.Name = "live-registers",
     .SmallestSize = 128,
     .WriteBody = writeLiveRegisters},
    {.Name = "debug-values",
     .SmallestSize = 128,
     .WriteBody = writeDebugValues,
     .WriteTrailer = writeDebugInfo,
     .Attributes = "nounwind !dbg !3"}};

} // namespace

ArrayRef<Family> getControlFlowFamilies() { return ControlFlowFamilies; }

} // namespace regbench
