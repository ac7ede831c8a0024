// Generators of IR whose size grows while its shape stays the same.

#ifndef REGBENCH_WORKERS_SUITES_SCALING_FAMILIES_H
#define REGBENCH_WORKERS_SUITES_SCALING_FAMILIES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

#include <string>

namespace regbench {

struct Family {
  llvm::StringLiteral Name;
  /// Empty if the family is for every target.
  llvm::StringLiteral OnlyFor = "";
  /// The size of the smallest member on a typical target.
  unsigned SmallestSize;
  /// Its smaller members are part of the sample.
  bool Sampled = false;
  /// The body of `i32 @f(ptr %p, i32 %x)`. Most accesses through %p are
  /// volatile, so that blocks and values reach the register allocator as they
  /// are written.
  void (*WriteBody)(llvm::raw_ostream &OS, unsigned Size);
  /// What follows the function in the module, if anything does.
  void (*WriteTrailer)(llvm::raw_ostream &OS, unsigned Size) = nullptr;
  /// What follows the function's parameters.
  llvm::StringLiteral Attributes = "nounwind";
  /// A target that cannot compile the family, or not in reasonable time.
  llvm::StringLiteral NotFor = "";

  bool appliesTo(llvm::StringRef Target) const {
    return (OnlyFor.empty() || OnlyFor == Target) && NotFor != Target;
  }

  /// A whole module, with no triple.
  std::string generate(unsigned Size) const;
};

/// All families, of which the other two functions give a part each.
llvm::ArrayRef<Family> families();
llvm::ArrayRef<Family> getBlockFamilies();
llvm::ArrayRef<Family> getControlFlowFamilies();

} // namespace regbench

#endif
