// The base's outputs from triage, which a later run on the same base would
// compute again.

#ifndef REGBENCH_WORKERS_AGENT_BASERUNCACHE_H
#define REGBENCH_WORKERS_AGENT_BASERUNCACHE_H

#include "workers/probe/Probe.h"

#include "llvm/ADT/StringMap.h"

#include <mutex>

namespace regbench {

/// Any thread may call it. Once it is full, it accepts no more entries.
class BaseRunCache {
public:
  std::optional<Execution> lookup(llvm::StringRef Key) const;
  /// Keeps the outcome and the CPU time of \p Run, if the compiler exited.
  void insert(llvm::StringRef Key, const Execution &Run);

private:
  mutable std::mutex Mutex;
  llvm::StringMap<std::pair<Outcome, std::chrono::microseconds>> Runs;
  size_t ByteCount = 0;
};

} // namespace regbench

#endif
