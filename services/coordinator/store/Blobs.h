// Stored blobs. They are kept in pieces, so none is ever whole in memory.

#ifndef REGBENCH_SERVICES_COORDINATOR_STORE_BLOBS_H
#define REGBENCH_SERVICES_COORDINATOR_STORE_BLOBS_H

#include "services/coordinator/store/Database.h"

namespace regbench {

struct StoredBlob {
  int64_t Id;
  int64_t Size;
};

/// A NotFound error if it is not stored.
llvm::Expected<StoredBlob> findBlob(Session &Db, llvm::StringRef Digest);

struct BlobChunk {
  std::string Bytes;
  /// Whether evictBlobs may remove the blob.
  bool IsEvictable = false;
};

/// Stores the chunks that \p Read gives, until it gives false, and returns
/// their digest. Nothing is kept after an error.
llvm::Expected<std::string>
writeBlob(Database &Db,
          llvm::function_ref<llvm::Expected<bool>(BlobChunk &)> Read);

/// Gives each piece in turn to \p Write.
llvm::Error readBlob(Session &Db, llvm::StringRef Digest,
                     llvm::function_ref<llvm::Error(std::string)> Write);

llvm::Error registerSuite(Session &Db, llvm::StringRef Name,
                          llvm::StringRef Digest);
llvm::Expected<std::optional<std::string>>
findSuiteDigest(Session &Db, llvm::StringRef Name);

/// Removes abandoned uploads, and the least recently used evictable blobs
/// beyond
/// \p MaxBytes.
llvm::Error evictBlobs(Session &Db, uint64_t MaxBytes);

/// Removes the blobs that no run has used for \p Days days.
llvm::Error pruneBlobs(Session &Db, unsigned Days);

} // namespace regbench

#endif
