// The worker: leases tasks from a coordinator and carries them out.

#ifndef REGBENCH_WORKERS_AGENT_WORKER_H
#define REGBENCH_WORKERS_AGENT_WORKER_H

#include "support/Files.h"
#include "support/cache/Eviction.h"
#include "support/rpc/Connection.h"

#include <stop_token>

namespace regbench {

struct WorkerOptions {
  ConnectionOptions Coordinator;
  /// Holds builds, suites and stored measurements.
  Path State;
  /// How many tasks run at once.
  unsigned Jobs = 1;
  /// Whether it is one of a service's workers. Those run branches in a sandbox,
  /// and hand what they compile on to each other.
  bool InFleet = false;
  /// HOST:PORT for /metrics. Empty for none.
  std::string Metrics;
  /// It ends after this long with no task. 0 for never.
  std::chrono::seconds IdleLimit{};
  /// The size that the caches under State are evicted down to.
  uint64_t MaxCacheBytes = DefaultCacheBytes;
};

/// Works until told to stop. After \p Drain it finishes the tasks in hand and
/// takes no more. After \p Abort it hands them back at once.
llvm::Error runWorker(const WorkerOptions &Options,
                      const std::stop_token &Drain,
                      const std::stop_token &Abort);

} // namespace regbench

#endif
