// Routes each HTTP request to a page, the JSON API or GitHub's webhook.

#ifndef REGBENCH_SERVICES_COORDINATOR_WEB_SITE_H
#define REGBENCH_SERVICES_COORDINATOR_WEB_SITE_H

#include "services/coordinator/api/Gate.h"
#include "services/coordinator/http/Http.h"

namespace regbench {

/// Any thread may call it.
HttpResponse handleSiteRequest(Backend &Shared, const HttpRequest &Request);

} // namespace regbench

#endif
