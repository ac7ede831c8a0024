// LLVM's targets, as its CMake build spells them.

#ifndef REGBENCH_SUPPORT_TARGETS_H
#define REGBENCH_SUPPORT_TARGETS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace regbench {

/// The targets that are measured when a submission names none.
llvm::ArrayRef<llvm::StringLiteral> defaultTargets();

/// The spelling of \p Name, which may be in any letter case.
llvm::Expected<std::string> canonicalTarget(llvm::StringRef Name);

/// The spellings of \p Names, each once and in their order.
llvm::Expected<std::vector<std::string>>
canonicalTargets(llvm::ArrayRef<std::string> Names);

/// The target that compiles for a triple, or for a value of -march. Empty if
/// there is none.
llvm::StringRef targetOfTriple(llvm::StringRef TripleOrArch);

/// A typical triple for \p Target, which has to be canonical.
llvm::StringRef typicalTriple(llvm::StringRef Target);

} // namespace regbench

#endif
