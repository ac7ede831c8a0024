// Rewrites the names of local labels in ELF assembly.

#ifndef REGBENCH_WORKERS_TRIAGE_LOCALLABELS_H
#define REGBENCH_WORKERS_TRIAGE_LOCALLABELS_H

#include "workers/triage/Listing.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace regbench::triage {

/// \p Assembly with each symbol that starts with \p Prefix replaced by the
/// result of \p Rename.
std::string
renameSymbols(llvm::StringRef Assembly, llvm::StringRef Prefix,
              llvm::function_ref<std::string(llvm::StringRef)> Rename);

/// One line for each statement, with local labels numbered in order of first
/// use.
std::string normalizeLabels(llvm::ArrayRef<Statement> Statements);

} // namespace regbench::triage

#endif
