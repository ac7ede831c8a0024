// Outgoing HTTP requests.

#ifndef REGBENCH_SERVICES_COORDINATOR_HTTP_HTTPCLIENT_H
#define REGBENCH_SERVICES_COORDINATOR_HTTP_HTTPCLIENT_H

#include "services/coordinator/http/Http.h"

#include <stop_token>

namespace regbench {

/// Sends \p Request, through the proxy that http_proxy, https_proxy and
/// no_proxy select. Any status is a response, and redirects are not followed.
/// It fails after 15 seconds or 32 MiB. An error names only the URL's host,
/// since the path may be a secret. Any thread may call it.
llvm::Expected<HttpResponse> sendHttpRequest(const HttpRequest &Request,
                                             const std::stop_token &Stop);

} // namespace regbench

#endif
