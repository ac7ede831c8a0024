// Access to content-addressed data.

#ifndef REGBENCH_SUPPORT_BLOBS_H
#define REGBENCH_SUPPORT_BLOBS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <functional>
#include <string>

namespace regbench {

/// Gives the bytes that have a digest. Any thread may call it.
using BlobFetcher =
    std::function<llvm::Expected<std::string>(llvm::StringRef Digest)>;

/// Stores bytes under their digest. Any thread may call it.
using BlobStorer = std::function<llvm::Error(llvm::StringRef Bytes)>;

} // namespace regbench

#endif
