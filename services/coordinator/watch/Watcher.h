// Submits what is pushed to perf/* branches, and records the commits of main.

#ifndef REGBENCH_SERVICES_COORDINATOR_WATCH_WATCHER_H
#define REGBENCH_SERVICES_COORDINATOR_WATCH_WATCHER_H

#include "services/coordinator/Coordinator.h"
#include "services/coordinator/store/Database.h"
#include "services/coordinator/watch/Mirror.h"

#include "llvm/ADT/StringSet.h"

namespace regbench {

/// Watches one remote, so that a remote that stalls holds up no other. Any
/// number of coordinators may watch the same one.
class Watcher {
public:
  Watcher(Database &Db, const CoordinatorOptions &Options, size_t Remote,
          std::stop_token Stop)
      : Db(Db), Options(Options), Remote(Remote), Stop(std::move(Stop)),
        Commits(Options) {}

  /// A branch that fails does not hold up the others.
  llvm::Error poll();

private:
  llvm::Error refreshUpstream() const;
  llvm::Error submit(const std::string &Branch, const std::string &Commit);

  Database &Db;
  const CoordinatorOptions &Options;
  size_t Remote;
  std::stop_token Stop;
  Mirror Commits;
  /// The request ids that need not be sent again.
  llvm::StringSet<> Sent;
};

} // namespace regbench

#endif
