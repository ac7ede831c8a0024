// The API's read methods as proto3 JSON.

#ifndef REGBENCH_SERVICES_COORDINATOR_WEB_JSONAPI_H
#define REGBENCH_SERVICES_COORDINATOR_WEB_JSONAPI_H

#include "services/coordinator/api/Gate.h"
#include "services/coordinator/http/Http.h"

namespace regbench {

/// \p Resource is the part of the path after "/api/v1/".
HttpResponse handleApiRequest(Backend &Shared, const HttpRequest &Request,
                              llvm::StringRef Resource);

} // namespace regbench

#endif
