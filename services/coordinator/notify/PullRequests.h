// Takes each queued /regbench command from its comment to its final reply.

#ifndef REGBENCH_SERVICES_COORDINATOR_NOTIFY_PULLREQUESTS_H
#define REGBENCH_SERVICES_COORDINATOR_NOTIFY_PULLREQUESTS_H

#include "services/coordinator/api/Gate.h"

namespace regbench {

/// Advances each command that is due. Every step can be repeated after a crash,
/// by any coordinator, without a second run or reply.
llvm::Error processPullRequestCommands(Backend &Shared);

} // namespace regbench

#endif
