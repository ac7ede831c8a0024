#include "workers/toolchain/cache/Cache.h"

#include "support/Error.h"
#include "support/Parallel.h"

#include "llvm/ADT/STLExtras.h"

#include <unistd.h>

using namespace llvm;

namespace regbench::toolchain {

Path getSharedCacheRoot() { return cacheRoot() / "builds"; }

std::optional<std::string> Cache::readRecord(const Path &Name) const {
  return Stores[0].readRecord(Name).or_else(
      [&] { return Stores[1].readRecord(Name); });
}

std::vector<Path> Cache::listRecords(const Path &Directory) const {
  std::vector<Path> Names;
  for (const ContentStore &Store : Stores)
    append_range(Names, Store.listRecords(Directory));
  return Names;
}

bool Cache::hasBlob(StringRef Digest) const {
  return Stores[0].hasBlob(Digest) || Stores[1].hasBlob(Digest);
}

Expected<std::string> Cache::readBlob(StringRef Digest) const {
  for (const ContentStore &Store : Stores)
    if (std::optional<std::string> Content = Store.readBlob(Digest))
      return std::move(*Content);
  return createError(v1::ERROR_CODE_CACHE_CORRUPTED,
                     "blob " + Digest + " is missing or corrupted in " +
                         getStore(Tier::Private).getRoot().string());
}

Error Cache::linkBlob(StringRef Digest, const Path &Destination) const {
  RETURN_IF_ERROR(createFolder(Destination.parent_path()));
  for (const ContentStore &Store : Stores)
    if (Store.hasBlob(Digest) &&
        ::link(Store.getBlobPath(Digest).c_str(), Destination.c_str()) == 0)
      return Error::success();
  ASSIGN_OR_RETURN(const std::string Content, readBlob(Digest));
  return writeFile(Destination, Content);
}

Error Cache::fetchBlob(StringRef Digest, const BlobFetcher &Fetch) const {
  if (hasBlob(Digest))
    return Error::success();
  ASSIGN_OR_RETURN(const std::string Content, Fetch(Digest));
  return addBlob(Tier::Private, Content).takeError();
}

Error Cache::uploadBlobs(const std::set<std::string> &Digests,
                         const BlobStorer &Store) const {
  const auto List = to_vector_of<StringRef>(Digests);
  return runInParallel(
      TransferThreadCount, List.size(), [&](size_t Index) -> Error {
        ASSIGN_OR_RETURN(const std::string Content, readBlob(List[Index]));
        return Store(Content);
      });
}

} // namespace regbench::toolchain
