// Keeps one compiler's measurements on the worker's disk, so that a base is
// measured once for many heads.

#ifndef REGBENCH_WORKERS_AGENT_MEASUREMENTSTORE_H
#define REGBENCH_WORKERS_AGENT_MEASUREMENTSTORE_H

#include "regbench/cache/v1/stored.pb.h"
#include "support/cache/ContentStore.h"
#include "workers/agent/Measurement.h"

#include "llvm/ADT/StringSet.h"

#include <mutex>

namespace regbench {

/// Any thread may call it, and processes may share its folder.
class MeasurementStore {
public:
  explicit MeasurementStore(Path Directory) : Batches(std::move(Directory)) {}

  /// Opens \p Root / \p Name. A batch that is corrupted counts as absent.
  static llvm::Expected<std::unique_ptr<MeasurementStore>>
  open(const Path &Root, llvm::StringRef Name);

  std::optional<Measurement> find(llvm::StringRef Key,
                                  RowNumbers &Numbers) const;

  using Entries = std::map<std::string, Measurement>;
  llvm::Error add(const Entries &New, const RowNumbers &Numbers);

private:
  /// Reads a file, unless it is among those that were read last.
  std::shared_ptr<const cache::v1::StoredBatch>
  batchIn(llvm::StringRef File) const;
  void index(llvm::StringRef File, const cache::v1::StoredBatch &Batch);

  struct Place {
    llvm::StringRef File;
    int Position = 0;
  };

  ContentStore Batches;
  mutable std::mutex Mutex;
  llvm::StringSet<> Files;
  llvm::StringMap<Place> Places;
  /// The newest is last.
  mutable std::vector<
      std::pair<llvm::StringRef, std::shared_ptr<const cache::v1::StoredBatch>>>
      Recent;
};

} // namespace regbench

#endif
