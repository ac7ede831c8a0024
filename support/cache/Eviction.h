// The eviction policy of every cache: least recently used first, and never an
// entry that a running task has used.
//
// An entry is a file, or a directory D that has a lock file D.lock. The access
// time of the file or of the lock file is the time of its last use.

#ifndef REGBENCH_SUPPORT_CACHE_EVICTION_H
#define REGBENCH_SUPPORT_CACHE_EVICTION_H

#include "support/Files.h"

namespace regbench {

constexpr uint64_t DefaultCacheBytes = uint64_t(10) << 30;

/// Marks the entry \p File as used now. False if it does not exist.
bool markUsed(const Path &File);

/// Waits for the lock of the entry \p Directory, and marks it as used.
llvm::Expected<Descriptor> lockCachedDirectory(const Path &Directory);

/// Until the result is closed, no process evicts an entry under \p Root that is
/// used from now on.
llvm::Expected<Descriptor> pinCache(const Path &Root);

/// Removes entries until \p Root occupies at most \p MaxBytes, or only pinned
/// and locked ones are left.
void evictCache(const Path &Root, uint64_t MaxBytes);

} // namespace regbench

#endif
