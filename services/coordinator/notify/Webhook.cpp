#include "services/coordinator/notify/Webhook.h"

#include "services/coordinator/api/Queries.h"
#include "services/coordinator/http/HttpClient.h"
#include "services/coordinator/notify/RunNotice.h"
#include "services/coordinator/notify/WebhookPayloads.h"

using namespace llvm;

namespace regbench {

static Error postRun(Backend &Shared, RunId Id) {
  const CoordinatorOptions &Options = Shared.Options;
  ASSIGN_OR_RETURN(const v1::Run Run, getRun(Shared, runName(Id)));
  ASSIGN_OR_RETURN(const cli::Summary Notice, createRunNotice(Shared, Run));
  const HttpRequest Request{
      "POST",
      Options.Webhook,
      {{"content-type", "application/json"}},
      formatv("{0}",
              createWebhookPayload(Options.WebhookPayload, Run, Notice))};
  ASSIGN_OR_RETURN(const HttpResponse Response,
                   sendHttpRequest(Request, Shared.Stop));
  if (!Response.isSuccess())
    return failure("the webhook at " + getUrlAuthority(Options.Webhook) +
                   " failed: status " + Twine(Response.Status));
  return Error::success();
}

Error notifyWebhook(Backend &Shared) {
  while (!Shared.Stop.stop_requested()) {
    ASSIGN_OR_RETURN(const auto Id, claimAnnouncement(Shared.Db));
    if (!Id)
      break;
    RETURN_IF_ERROR(postRun(Shared, *Id));
    RETURN_IF_ERROR(markAnnounced(Shared.Db, *Id));
  }
  return Error::success();
}

} // namespace regbench
