// The count of executed instructions. It lives in the MMX register mm0, and
// mm1 to mm7 hold the numbers 1 to 7. Adding is then one three-byte
// instruction that touches neither the flags nor memory, and compilers emit no
// MMX code for it to collide with.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_TALLY_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_TALLY_H

#include "workers/probe/runtime/Assembler.h"

namespace regbench::probe {

/// The longest block that one addition can count.
constexpr unsigned MaxBlockWeight = 255;

void prepareTally();

/// Loads the registers, with a count of 0. Call it before translated code.
void startTally();

inline uint64_t readTally() {
  uint64_t Count;
  asm volatile("movq %%mm0, %0" : "=r"(Count));
  return Count;
}

/// What translated code runs during its lifetime is not counted.
class Uncounted {
public:
  ~Uncounted() { asm volatile("movq %0, %%mm0" : : "r"(Before)); }

private:
  const uint64_t Before = readTally();
};

void emitCount(Assembler &Code, unsigned Weight);

/// An x87 or MMX instruction goes between these two, which swap the program's
/// own state of those registers in and out.
void emitSuspendTally(Assembler &Code);
void emitResumeTally(Assembler &Code);

} // namespace regbench::probe

#endif
