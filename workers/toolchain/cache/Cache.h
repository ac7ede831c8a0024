// The results of build steps, in two content stores.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_CACHE_CACHE_H
#define REGBENCH_WORKERS_TOOLCHAIN_CACHE_CACHE_H

#include "support/Blobs.h"
#include "support/cache/ContentStore.h"

#include <set>

namespace regbench::toolchain {

/// What follows from the release, or from a base of its version, is shared by
/// all state directories. Everything else is private to one.
enum class Tier { Shared, Private };

Path getSharedCacheRoot();

/// For copying blobs, which mostly waits for the disk or the network.
constexpr size_t TransferThreadCount = 4;

/// Lookups search both tiers.
class Cache {
public:
  explicit Cache(const Path &Directory)
      : Stores{ContentStore(getSharedCacheRoot()),
               ContentStore(Directory / "cache")} {}

  const ContentStore &getStore(Tier Level) const {
    return Stores[std::to_underlying(Level)];
  }

  std::optional<std::string> readRecord(const Path &Name) const;
  std::vector<Path> listRecords(const Path &Directory) const;
  llvm::Error writeRecord(Tier Level, const Path &Name,
                          llvm::StringRef Content) const {
    return getStore(Level).writeRecord(Name, Content);
  }

  llvm::Expected<std::string> addBlob(Tier Level,
                                      llvm::StringRef Content) const {
    return getStore(Level).addBlob(Content);
  }
  bool hasBlob(llvm::StringRef Digest) const;
  /// ERROR_CODE_CACHE_CORRUPTED if neither tier has the blob intact.
  llvm::Expected<std::string> readBlob(llvm::StringRef Digest) const;
  /// Makes \p Destination a hard link to the blob, or else a copy of it.
  llvm::Error linkBlob(llvm::StringRef Digest, const Path &Destination) const;
  /// Adds the blob through \p Fetch, unless it is cached.
  llvm::Error fetchBlob(llvm::StringRef Digest, const BlobFetcher &Fetch) const;
  /// Passes each of \p Digests to \p Store.
  llvm::Error uploadBlobs(const std::set<std::string> &Digests,
                          const BlobStorer &Store) const;

private:
  ContentStore Stores[2];
};

} // namespace regbench::toolchain

#endif
