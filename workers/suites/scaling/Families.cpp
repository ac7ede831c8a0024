#include "workers/suites/scaling/Families.h"

#include "workers/suites/scaling/Patterns.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regbench {
namespace {

/// Size: blocks. Each link is a branch around a block, so one of the edges into
/// its PHIs is critical.
void blocksAndPhis(raw_ostream &OS, unsigned Size) {
  OS << R"(
  %a0 = load volatile i32, ptr %p
  %b0 = load volatile i32, ptr %p
  br label %join0
join0:)";
  chain(OS, R"(
  %flag# = load volatile i32, ptr %p
  %test# = icmp ult i32 %flag#, %b$
  br i1 %test#, label %then#, label %join#
then#:
  %new# = load volatile i32, ptr %p
  %sum# = add i32 %new#, %a$
  store volatile i32 %sum#, ptr %p
  br label %join#
join#:
  %a# = phi i32 [ %new#, %then# ], [ %a$, %join$ ]
  %b# = phi i32 [ %sum#, %then# ], [ %b$, %join$ ])",
        Size / 2);
  write(OS, "\n  ret i32 %a#", Size / 2);
}

/// Size: cases, in a fixed number of switches that each feed the next.
void wideSwitches(raw_ostream &OS, unsigned Size) {
  constexpr unsigned Switches = 4;
  const unsigned Width = Size / Switches;
  OS << "\n  %key0 = load volatile i32, ptr %p";
  for (unsigned S = 0; S < Switches; ++S) {
    write(OS, "\n  switch i32 %key#, label %exit [", S);
    // Dense switches become jump tables, and sparse ones trees of comparisons.
    for (unsigned C = 0; C < Width; ++C) {
      OS << "\n    i32 " << (S % 2 ? C * 37 : C);
      write(OS, ", label %case#.$", S, C);
    }
    OS << " ]";
    for (unsigned C = 0; C < Width; ++C)
      write(OS, R"(
case#.$:
  %old#.$ = load volatile i32, ptr %p
  %new#.$ = add i32 %old#.$, $
  br label %join#)",
            S, C);
    write(OS, "\njoin#:\n  %key$ = phi i32 ", S, S + 1);
    for (unsigned C = 0; C < Width; ++C)
      write(OS << (C ? ", " : ""), "[ %new#.$, %case#.$ ]", S, C);
  }
  write(OS, "\n  ret i32 %key#\nexit:\n  ret i32 %x", Switches);
}

/// Size: uses of %x.
void manyUses(raw_ostream &OS, unsigned Size) {
  chainInBlocks(OS, R"(
  %old# = load volatile i32, ptr %p
  %new# = xor i32 %old#, %x
  store volatile i32 %new#, ptr %p)",
                Size, 16);
  OS << "\n  ret i32 %x";
}

/// Size: calls, with more values live across them than registers survive.
void manyCalls(raw_ostream &OS, unsigned Size) {
  constexpr unsigned LiveValues = 24;
  chain(OS, "\n  %live# = load volatile i32, ptr %p", LiveValues);
  OS << "\n  %result0 = load volatile i32, ptr %p";
  for (unsigned I = 1; I <= Size; ++I) {
    write(OS, "\n  %result# = call i32 @callee(i32 %result$, ", I, I - 1);
    write(OS, "i32 %live#)", I % LiveValues + 1);
  }
  write(OS, "\n  ret i32 %result#", Size);
}

/// Size: values, all of them live at once in one block.
void spills(raw_ostream &OS, unsigned Size) {
  chain(OS, "\n  %v# = load volatile i32, ptr %p", Size);
  // An odd stride visits every value of a size that is a power of two.
  for (unsigned I = 0; I < Size; ++I)
    write(OS, "\n  store volatile i32 %v#, ptr %p", I * 37 % Size + 1);
  OS << "\n  ret i32 %x";
}

/// Size: PHIs. Each passes on one of four values, which so stay live through
/// the whole function as chains of copies for the coalescer to join.
void longCopyChains(raw_ostream &OS, unsigned Size) {
  OS << R"(
  %a0 = load volatile i32, ptr %p
  %b0 = load volatile i32, ptr %p
  %c0 = load volatile i32, ptr %p
  %d0 = load volatile i32, ptr %p
  br label %join0
join0:)";
  chain(OS, R"(
  %flag# = load volatile i32, ptr %p
  %test# = icmp ult i32 %flag#, %x
  br i1 %test#, label %swap#, label %join#
swap#:
  store volatile i32 %a$, ptr %p
  %new# = load volatile i32, ptr %p
  br label %join#
join#:
  %a# = phi i32 [ %b$, %swap# ], [ %a$, %join$ ]
  %b# = phi i32 [ %c$, %swap# ], [ %b$, %join$ ]
  %c# = phi i32 [ %d$, %swap# ], [ %c$, %join$ ]
  %d# = phi i32 [ %new#, %swap# ], [ %d$, %join$ ])",
        Size / 4);
  write(OS, "\n  ret i32 %a#", Size / 4);
}

/// Size: writes to single lanes of a tuple of 16 registers, which is used whole
/// after each.
void registerTuples(raw_ostream &OS, unsigned Size) {
  constexpr unsigned Lanes = 16;
  OS << "\n  %tuple0 = call <16 x i32> asm sideeffect \"\", \"=v\"()";
  for (unsigned I = 1; I <= Size; ++I) {
    write(OS, R"(
  %lane# = load volatile i32, ptr %p
  %tuple# = insertelement <16 x i32> %tuple$, i32 %lane#, i32 )",
          I, I - 1);
    OS << I * 5 % Lanes;
    write(OS, "\n  call void asm sideeffect \"\", \"v\"(<16 x i32> %tuple#)",
          I);
  }
  OS << "\n  ret i32 %x";
}

/// Size: fields, each cut from one word and put into the next.
void bitFields(raw_ostream &OS, unsigned Size) {
  OS << "\n  %word0 = load volatile i32, ptr %p";
  chainInBlocks(OS, R"(
  %other# = load volatile i32, ptr %p
  %down# = lshr i32 %word$, 3
  %field# = and i32 %down#, 1023
  %up# = shl i32 %field#, 7
  %hole# = and i32 %other#, -130945
  %word# = or i32 %hole#, %up#
  store volatile i32 %word#, ptr %p)",
                Size, 8);
  write(OS, "\n  ret i32 %word#", Size);
}

constexpr Family RegisterFamilies[] = {
    {"blocks-and-phis", "", 128, true, blocksAndPhis},
    {"wide-switches", "", 128, false, wideSwitches},
    {"many-uses", "", 256, true, manyUses},
    {"many-calls", "", 128, false, manyCalls},
    {"spills", "", 64, true, spills},
    {"long-copy-chains", "", 128, false, longCopyChains},
    {"register-tuples", "AMDGPU", 128, false, registerTuples},
    {"bit-fields", "Hexagon", 64, false, bitFields}};

} // namespace

std::string Family::generate(unsigned Size) const {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "declare i32 @callee(i32, i32)\n\n"
        "define i32 @f(ptr %p, i32 %x) "
     << Attributes << " {\nentry:";
  WriteBody(OS, Size);
  OS << "\n}\n";
  if (WriteTrailer)
    WriteTrailer(OS, Size);
  return Text;
}

ArrayRef<Family> families() {
  static const std::vector<Family> All = [] {
    std::vector<Family> Result = ArrayRef(RegisterFamilies).vec();
    append_range(Result, getBlockFamilies());
    append_range(Result, getControlFlowFamilies());
    return Result;
  }();
  return All;
}

} // namespace regbench
