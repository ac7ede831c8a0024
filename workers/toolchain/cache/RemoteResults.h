// Entries of the action cache on their way between workers.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_CACHE_REMOTERESULTS_H
#define REGBENCH_WORKERS_TOOLCHAIN_CACHE_REMOTERESULTS_H

#include "regbench/cache/v1/build.pb.h"
#include "workers/toolchain/Toolchain.h"
#include "workers/toolchain/cache/Cache.h"

#include "llvm/ADT/StringMap.h"

#include <mutex>

namespace regbench::toolchain {

using ActionResult = cache::v1::ActionResults::Result;

/// A list of entries is a blob on the coordinator, and so is each of their
/// outputs. A blob that the coordinator has evicted is a cache miss. load() and
/// publish() may not run concurrently with any other method.
class RemoteResults {
public:
  explicit RemoteResults(const ToolchainOptions &Options)
      : Store(Options.Folder), FetchBlob(Options.FetchBlob),
        StoreBlob(Options.StoreBlob) {}

  /// Adds the entries of the list \p Digest to those that find() gives.
  llvm::Error load(const std::string &Digest);
  llvm::ArrayRef<ActionResult> find(llvm::StringRef ActionKey) const;
  /// Adds the outputs of \p Entry to the cache. False if one is unavailable.
  llvm::Expected<bool> fetchOutputs(const ActionResult &Entry) const;

  /// Adds \p Entry to what publish() uploads.
  void record(const ActionResult &Entry);
  /// Uploads the recorded entries, together with those of the list
  /// \p PreviousDigest, and gives the digest of the new list. That is empty if
  /// there is no fleet.
  llvm::Expected<std::string> publish(const std::string &PreviousDigest = "");

private:
  llvm::Expected<bool> fetchBlob(llvm::StringRef Digest) const;
  llvm::Expected<cache::v1::ActionResults>
  readList(const std::string &Digest) const;

  const Cache Store;
  const BlobFetcher FetchBlob;
  const BlobStorer StoreBlob;
  std::set<std::string> LoadedDigests;
  llvm::StringMap<std::vector<ActionResult>> Loaded;
  std::mutex Mutex;
  /// By result key.
  std::map<std::string, ActionResult> Recorded;
};

} // namespace regbench::toolchain

#endif
