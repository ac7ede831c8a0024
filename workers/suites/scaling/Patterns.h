// Writes IR from patterns with numbers in them.

#ifndef REGBENCH_WORKERS_SUITES_SCALING_PATTERNS_H
#define REGBENCH_WORKERS_SUITES_SCALING_PATTERNS_H

#include "llvm/Support/raw_ostream.h"

namespace regbench {

/// Writes \p Pattern with \p This for each `#`, and \p Other for each `$`.
inline void write(llvm::raw_ostream &OS, llvm::StringRef Pattern, unsigned This,
                  unsigned Other = 0) {
  for (const char C : Pattern) {
    if (C == '#' || C == '$')
      OS << (C == '#' ? This : Other);
    else
      OS << C;
  }
}

/// Writes \p Pattern for each `#` from 1 to \p Count, with `$` one less.
inline void chain(llvm::raw_ostream &OS, llvm::StringRef Pattern,
                  unsigned Count) {
  for (unsigned I = 1; I <= Count; ++I)
    write(OS, Pattern, I, I - 1);
}

/// Ends the block after every \p Length links, with a branch that stays.
inline void chainInBlocks(llvm::raw_ostream &OS, llvm::StringRef Pattern,
                          unsigned Count, unsigned Length) {
  for (unsigned I = 1; I <= Count; ++I) {
    write(OS, Pattern, I, I - 1);
    if (I % Length == 0)
      write(OS, R"(
  %flag# = load volatile i32, ptr %p
  %skip# = icmp eq i32 %flag#, 0
  br i1 %skip#, label %next#, label %side#
side#:
  store volatile i32 %flag#, ptr %p
  br label %next#
next#:)",
            I);
  }
}

} // namespace regbench

#endif
