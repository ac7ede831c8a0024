// Detects lost and truncated files in a cached directory that a tool maintains.

#ifndef REGBENCH_SUPPORT_CACHE_MANIFEST_H
#define REGBENCH_SUPPORT_CACHE_MANIFEST_H

#include "support/Files.h"

namespace regbench {

/// Flushes \p Directory to the disk, and records the size of each of its files.
/// The caller holds its lock.
llvm::Error writeManifest(const Path &Directory);

/// Whether \p Directory has a manifest, and each listed file has its size.
bool matchesManifest(const Path &Directory);

/// Makes matchesManifest false.
llvm::Error removeManifest(const Path &Directory);

} // namespace regbench

#endif
