// Unified diffs of a bounded size.

#ifndef REGBENCH_WORKERS_TRIAGE_UNIFIEDDIFF_H
#define REGBENCH_WORKERS_TRIAGE_UNIFIEDDIFF_H

#include "workers/triage/Listing.h"

namespace regbench::triage {

/// The most bytes that are kept of each text in a Diff.
constexpr size_t MaxTextBytes = 64 * 1024;

/// Cuts \p Text to MaxTextBytes, notice included. False if it was short enough.
bool cutToSize(std::string &Text);

/// The lines that introduce the hunks of one stream.
std::string diffHeader(llvm::StringRef StreamName);

/// Appends the hunks that turn \p Base into \p Head. It stops soon after \p Out
/// outgrows MaxTextBytes, and takes time linear in the texts.
void appendHunks(const Part &Base, const Part &Head, std::string &Out);

} // namespace regbench::triage

#endif
