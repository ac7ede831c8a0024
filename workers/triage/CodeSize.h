// Measures functions by assembling them with the linked LLVM.

#ifndef REGBENCH_WORKERS_TRIAGE_CODESIZE_H
#define REGBENCH_WORKERS_TRIAGE_CODESIZE_H

#include "workers/triage/Listing.h"
#include "workers/triage/Sizer.h"

namespace regbench::triage {

/// What the text of the assembly may not say.
struct Machine {
  llvm::StringRef Target;
  /// As given to llc. Empty if the input names it.
  llvm::StringRef Triple;
};

/// Gathers the functions of one listing, and assembles them all at once.
class CodeSizer {
public:
  CodeSizer(Machine For, llvm::StringRef WholeText);

  /// Takes each part of the listing, in order.
  void add(llvm::ArrayRef<Statement> Statements, bool IsFunction);

  /// The bytes in each function. Nothing for one that the assembler rejects.
  Sizes sizes() const;

private:
  void addLine(llvm::StringRef Line);

  /// Empty for a target that is not assembled.
  llvm::StringRef Triple;
  llvm::StringRef Features;
  std::string Source;
  unsigned Lines = 0;
  /// The last line of each function in Source.
  std::vector<unsigned> LastLines;
};

} // namespace regbench::triage

#endif
