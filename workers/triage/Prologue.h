// Estimates the size of a frame from the instructions that set it up.

#ifndef REGBENCH_WORKERS_TRIAGE_PROLOGUE_H
#define REGBENCH_WORKERS_TRIAGE_PROLOGUE_H

#include "workers/triage/Listing.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace regbench::triage {

/// The bytes by which the function first lowers the stack pointer. It misses
/// red zones and amounts held in registers. Nothing for an unknown target.
std::optional<uint64_t> prologueBytes(llvm::ArrayRef<Statement> Function,
                                      llvm::StringRef Target);

} // namespace regbench::triage

#endif
