// Posts each finished run of a branch to a configured URL.

#ifndef REGBENCH_SERVICES_COORDINATOR_NOTIFY_WEBHOOK_H
#define REGBENCH_SERVICES_COORDINATOR_NOTIFY_WEBHOOK_H

#include "services/coordinator/api/Gate.h"

namespace regbench {

/// Posts each run that is due. After a crash, one may be posted twice.
llvm::Error notifyWebhook(Backend &Shared);

} // namespace regbench

#endif
