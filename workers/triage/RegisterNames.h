// Recognizes allocatable registers by how each target spells them.

#ifndef REGBENCH_WORKERS_TRIAGE_REGISTERNAMES_H
#define REGBENCH_WORKERS_TRIAGE_REGISTERNAMES_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace regbench::triage {

struct SpeltRegister {
  /// The class and width. A renaming keeps them.
  std::string Shape;
  /// The storage it covers, as pairs of a bank and an index.
  llvm::SmallVector<std::pair<llvm::StringRef, unsigned>, 4> Cells;
};

/// Reads a name such as "eax", "v[4:7]" or "sgpr0_sgpr1", which has no sigil.
/// Gives nothing for a register with a fixed purpose, such as the stack
/// pointer.
std::optional<SpeltRegister> readRegister(llvm::StringRef Name,
                                          llvm::StringRef Target);

} // namespace regbench::triage

#endif
