// The API's access rules, applied to HTTP requests.

#ifndef REGBENCH_SERVICES_COORDINATOR_WEB_ACCESS_H
#define REGBENCH_SERVICES_COORDINATOR_WEB_ACCESS_H

#include "services/coordinator/api/Gate.h"
#include "services/coordinator/http/Http.h"

namespace regbench {

/// Whether \p Request has no credentials and --public-read accepts that.
bool isAnonymous(const CoordinatorOptions &Options, const HttpRequest &Request);

/// The caller, if it has one of \p Allowed. An anonymous caller has Role::Read,
/// but only for a public run. \p RunName is empty if no one run is requested.
llvm::Expected<TokenHolder> authorizeRequest(Backend &Shared,
                                             const HttpRequest &Request,
                                             llvm::StringRef Method,
                                             llvm::ArrayRef<Role> Allowed,
                                             llvm::StringRef RunName);

unsigned getHttpStatus(grpc::StatusCode Code);

} // namespace regbench

#endif
