// Verifies the deliveries of GitHub's webhook, and queues their commands.

#ifndef REGBENCH_SERVICES_COORDINATOR_NOTIFY_GITHUBEVENTS_H
#define REGBENCH_SERVICES_COORDINATOR_NOTIFY_GITHUBEVENTS_H

#include "services/coordinator/api/Gate.h"
#include "services/coordinator/http/Http.h"

namespace regbench {

llvm::Error checkGitHubOptions(const CoordinatorOptions &Options);

/// Returns one line for GitHub's log of deliveries. It does not call GitHub.
llvm::Expected<std::string> receiveGitHubEvent(Backend &Shared,
                                               const HttpRequest &Request);

} // namespace regbench

#endif
