// Families whose size is the length of one basic block.

#include "workers/suites/scaling/Families.h"
#include "workers/suites/scaling/Patterns.h"

using namespace llvm;

namespace regbench {
namespace {

/// Size: barriers, each between a load and a store of an element of its own.
void writeBarriers(raw_ostream &OS, StringRef Barrier, unsigned Size) {
  chain(OS,
        R"(
  %address# = getelementptr i32, ptr %p, i32 #
  %old# = load i32, ptr %address#
  )" + Barrier.str() +
            R"(
  %new# = add i32 %old#, %x
  store i32 %new#, ptr %address#)",
        Size);
  OS << "\n  ret i32 %x";
}

void writeAsmBarriers(raw_ostream &OS, unsigned Size) {
  writeBarriers(OS, R"(call void asm sideeffect "", "~{memory}"())", Size);
}

void writeCallBarriers(raw_ostream &OS, unsigned Size) {
  writeBarriers(OS, "call i32 @callee(i32 #, i32 $)", Size);
}

void writeVolatileBarriers(raw_ostream &OS, unsigned Size) {
  writeBarriers(OS, "store volatile i32 %old#, ptr %p", Size);
}

/// Size: stores, each to an object of its own, with no barrier between them.
void writeIndependentStores(raw_ostream &OS, unsigned Size) {
  OS << "\n  %value0 = load i32, ptr %p";
  chain(OS, R"(
  %address# = getelementptr [3 x i32], ptr %p, i32 #
  store i32 %value0, ptr %address#)",
        Size);
  OS << "\n  ret i32 %x";
}

/// Size: loads and stores through a pointer that advances after each.
void writePointerIncrements(raw_ostream &OS, unsigned Size) {
  OS << "\n  %address0 = load volatile ptr, ptr %p";
  chain(OS, R"(
  %step# = load i32, ptr %address$
  %address# = getelementptr i8, ptr %address$, i32 %step#
  store i32 %x, ptr %address#)",
        Size / 2);
  OS << "\n  ret i32 %x";
}

/// Size: operations on vectors that most targets have to widen or promote.
void writeNarrowVectors(raw_ostream &OS, unsigned Size) {
  OS << "\n  %vector0 = load <4 x i8>, ptr %p";
  chain(OS, R"(
  %address# = getelementptr <4 x i8>, ptr %p, i32 #
  %loaded# = load <4 x i8>, ptr %address#
  %sum# = add <4 x i8> %loaded#, %vector$
  %mixed# = shufflevector <4 x i8> %sum#, <4 x i8> %loaded#, <4 x i32> <i32 1, i32 2, i32 7, i32 0>
  %vector# = xor <4 x i8> %mixed#, %vector$
  store <4 x i8> %vector#, ptr %address#)",
        Size / 4);
  OS << "\n  ret i32 %x";
}

/// Size: PHIs of one block. Their copies and spills are all inserted at the
/// same points.
void writeInsertions(raw_ostream &OS, unsigned Size) {
  chain(OS, "\n  %first# = load volatile i32, ptr %p", Size);
  OS << "\n  br label %loop\nloop:";
  for (unsigned I = 1; I <= Size; ++I)
    write(OS, "\n  %value# = phi i32 [ %first#, %entry ], [ %value$, %loop ]",
          I, I % Size + 1);
  OS << R"(
  %result = call i32 @callee(i32 %value1, i32 %x)
  %done = icmp eq i32 %result, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %value2)";
}

/// Size: stores in a loop of one block, which the software pipeliner analyzes.
void writeLoopStores(raw_ostream &OS, unsigned Size) {
  OS << R"(
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = getelementptr i32, ptr %p, i32 %index)";
  chain(OS, R"(
  %address# = getelementptr [3 x i32], ptr %row, i32 #
  store i32 %index, ptr %address#)",
        Size);
  OS << R"(
  %next = add nuw nsw i32 %index, 1
  %done = icmp eq i32 %next, 1000
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %x)";
}

constexpr Family BlockFamilies[] = {
    {"asm-barriers", "", 64, false, writeAsmBarriers},
    {"call-barriers", "", 64, false, writeCallBarriers},
    {"volatile-barriers", "", 32, false, writeVolatileBarriers},
    {"independent-stores", "", 128, false, writeIndependentStores},
    {"pointer-increments", "", 32, false, writePointerIncrements},
    {"narrow-vectors", "", 64, false, writeNarrowVectors},
    {"insertions", "", 64, false, writeInsertions},
    {"loop-stores", "Hexagon", 128, false, writeLoopStores}};

} // namespace

ArrayRef<Family> getBlockFamilies() { return BlockFamilies; }

} // namespace regbench
