// The commits that a comment on a pull request asks to compare.

#ifndef REGBENCH_SERVICES_COORDINATOR_NOTIFY_PULLREQUESTSOURCE_H
#define REGBENCH_SERVICES_COORDINATOR_NOTIFY_PULLREQUESTSOURCE_H

#include "services/coordinator/notify/GitHubApi.h"
#include "services/coordinator/store/PullRequests.h"

namespace regbench {

/// The head at the time of \p Comment, and its merge base with the target
/// branch. A later push is never measured, since the commenter has not seen it.
/// An InputError means that a retry would not help.
llvm::Expected<v1::GitSource>
resolvePullRequest(GitHubApi &Api, const PullRequestComment &Comment);

} // namespace regbench

#endif
