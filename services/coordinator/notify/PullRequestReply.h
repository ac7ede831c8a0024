// The comment and the commit status that answer a command.

#ifndef REGBENCH_SERVICES_COORDINATOR_NOTIFY_PULLREQUESTREPLY_H
#define REGBENCH_SERVICES_COORDINATOR_NOTIFY_PULLREQUESTREPLY_H

#include "services/coordinator/notify/GitHubApi.h"
#include "services/coordinator/store/PullRequests.h"

namespace regbench {

/// Writes whichever of the two is out of date, and records that in \p Command,
/// which has a run or a rejection. Returns whether both are final.
llvm::Expected<bool> publishCommand(Backend &Shared, GitHubApi &Api,
                                    PullRequestCommand &Command);

} // namespace regbench

#endif
