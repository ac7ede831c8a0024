// The commits of the watched remotes, without their files.

#ifndef REGBENCH_SERVICES_COORDINATOR_WATCH_MIRROR_H
#define REGBENCH_SERVICES_COORDINATOR_WATCH_MIRROR_H

#include "services/coordinator/Coordinator.h"
#include "support/Git.h"

#include <map>

namespace regbench {

/// It is only a cache, and can be deleted at any time. Threads and processes
/// may fetch different remotes at once.
class Mirror {
public:
  explicit Mirror(const CoordinatorOptions &Options);

  /// Fetches remote number \p Remote, and gives the commit of each of its
  /// perf/* branches. Of the first remote, main and the release branches and
  /// tags are fetched too.
  llvm::Expected<std::map<std::string, std::string>>
  fetch(size_t Remote, const std::stop_token &Stop) const;

  const GitRepository &repository() const { return Git; }

  /// The first remote's branches.
  static constexpr const char *UpstreamPrefix = "refs/remotes/r0/";
  static constexpr const char *Main = "refs/remotes/r0/main";

private:
  llvm::Expected<Descriptor> openRemoteLock(const std::string &Name) const;
  llvm::Error fetchRefs(size_t Remote, const std::string &Name,
                        const std::stop_token &Stop) const;

  const CoordinatorOptions &Options;
  GitRepository Git;
};

} // namespace regbench

#endif
