// Tells whether two functions differ only in the names of things.

#ifndef REGBENCH_WORKERS_TRIAGE_RENAMING_H
#define REGBENCH_WORKERS_TRIAGE_RENAMING_H

#include "workers/triage/Listing.h"

#include "llvm/ADT/ArrayRef.h"

namespace regbench::triage {

/// Whether a one-to-one map of registers and of the function's own labels turns
/// \p Base into \p Head. Overlapping registers have to move together.
bool isRenaming(llvm::ArrayRef<Statement> Base, llvm::ArrayRef<Statement> Head,
                Format Form, llvm::StringRef Target);

} // namespace regbench::triage

#endif
