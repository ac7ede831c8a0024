// The JSON that each kind of webhook accepts.

#ifndef REGBENCH_SERVICES_COORDINATOR_NOTIFY_WEBHOOKPAYLOADS_H
#define REGBENCH_SERVICES_COORDINATOR_NOTIFY_WEBHOOKPAYLOADS_H

#include "services/coordinator/Coordinator.h"
#include "services/render/Summary.h"

#include "llvm/Support/JSON.h"

namespace regbench {

/// No text of \p Notice is interpreted as markup or as a mention.
llvm::json::Value createWebhookPayload(WebhookFormat Format, const v1::Run &Run,
                                       const cli::Summary &Notice);

} // namespace regbench

#endif
