// Describes a side's object files section by section, in a way that does not
// depend on where the linker puts anything. LLVM is compiled with a section for
// each function and each variable.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_IMPACT_PIECES_H
#define REGBENCH_WORKERS_TOOLCHAIN_IMPACT_PIECES_H

#include "workers/toolchain/link/ReleasedSymbols.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace regbench::toolchain {

/// A section that the linker keeps.
struct Piece {
  /// Covers its bytes, its exports, and what each of its references leads to.
  std::string Digest;
  bool IsCode = false;
  /// The names of the functions in it.
  std::vector<std::string> Functions;
  /// The symbols that it defines for other units.
  std::vector<std::string> Exports;
  /// What it refers to: keys of its own unit's pieces, and exported names.
  std::vector<std::string> Uses;
};

struct Pieces {
  KeptGroups Groups;
  /// A key is the same for the same thing on both sides.
  llvm::StringMap<Piece> ByKey;
  /// The keys of those that act without being referred to, such as the lists of
  /// initializers, in the order of the link.
  std::vector<std::string> Roots;

  /// Adds the next object file of the link.
  llvm::Error add(llvm::StringRef Unit, llvm::StringRef Object);
};

} // namespace regbench::toolchain

#endif
