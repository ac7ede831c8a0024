// Moves a folder from one revision to another, writing only what differs.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_SOURCE_CHECKOUT_H
#define REGBENCH_WORKERS_TOOLCHAIN_SOURCE_CHECKOUT_H

#include "workers/toolchain/cache/Cache.h"
#include "workers/toolchain/source/Snapshot.h"

namespace regbench::toolchain {

/// Fills src/ and build/ of \p Folder with exactly these files, and removes
/// out/. It changes nothing if the last call had the same files.
llvm::Error checkOutInto(const Snapshot &Files, const Cache &Store,
                         const Path &Folder);

/// Makes the next checkout into \p Directory replace build/ and out/.
llvm::Error invalidateCheckout(const Path &Directory);

/// The id that git gives a file with \p Content.
std::string computeGitBlobId(llvm::StringRef Content);

/// ERROR_CODE_CACHE_CORRUPTED if one of \p Names differs between \p Files and
/// their checkout in \p Directory. The next checkout then rewrites every file.
llvm::Error verifyCheckout(const Snapshot &Files, const Path &Directory,
                           llvm::ArrayRef<std::string> Names);

} // namespace regbench::toolchain

#endif
