#include "services/coordinator/web/Access.h"

#include "services/coordinator/Addresses.h"
#include "services/coordinator/api/Queries.h"

#include "llvm/Support/Base64.h"

using namespace llvm;

namespace regbench {

/// A browser sends the token as the password of any user name.
static std::string extractToken(const HttpRequest &Request) {
  const std::string Header = Request.Headers.lookup("authorization");
  const auto [Scheme, Credentials] = StringRef(Header).split(' ');
  std::vector<char> Pair;
  if (!Scheme.equals_insensitive("basic") ||
      errorToBool(decodeBase64(Credentials, Pair)))
    return Credentials.str();
  return StringRef(Pair.data(), Pair.size()).split(':').second.str();
}

/// Without tokens, only the Host header protects against DNS rebinding.
static Error checkHost(const CoordinatorOptions &Options, StringRef Host) {
  if (Options.needsTokens() || isLoopback(removePort(Host)) ||
      getUrlAuthority(Options.WebUrl) == Host)
    return Error::success();
  return apiError(
      grpc::PERMISSION_DENIED,
      "open this page as localhost, or give the coordinator --web-url");
}

bool isAnonymous(const CoordinatorOptions &Options,
                 const HttpRequest &Request) {
  return Options.PublicRead && !Request.Headers.contains("authorization");
}

Expected<TokenHolder> authorizeRequest(Backend &Shared,
                                       const HttpRequest &Request,
                                       StringRef Method, ArrayRef<Role> Allowed,
                                       StringRef RunName) {
  RETURN_IF_ERROR(checkHost(Shared.Options, Request.Headers.lookup("host")));
  if (!isAnonymous(Shared.Options, Request))
    return admit(Shared, extractToken(Request), Method, Allowed);
  if (!RunName.empty()) {
    ASSIGN_OR_RETURN(const bool IsPublic, isRunPublic(Shared, RunName));
    if (!IsPublic)
      return apiError(grpc::UNAUTHENTICATED,
                      RunName + " is not public; give a token to read it");
  }
  return TokenHolder{"", Role::Read};
}

unsigned getHttpStatus(grpc::StatusCode Code) {
  switch (Code) {
  case grpc::OK:
    return 200;
  case grpc::INVALID_ARGUMENT:
  case grpc::FAILED_PRECONDITION:
    return 400;
  case grpc::UNAUTHENTICATED:
    return 401;
  case grpc::PERMISSION_DENIED:
    return 403;
  case grpc::NOT_FOUND:
    return 404;
  case grpc::RESOURCE_EXHAUSTED:
    return 429;
  case grpc::UNAVAILABLE:
    return 503;
  default:
    return 500;
  }
}

} // namespace regbench
