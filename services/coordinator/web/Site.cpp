#include "services/coordinator/web/Site.h"

#include "services/coordinator/api/Queries.h"
#include "services/coordinator/notify/GitHubEvents.h"
#include "services/coordinator/web/Access.h"
#include "services/coordinator/web/JsonApi.h"
#include "services/render/Html.h"
#include "support/Bytes.h"

#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regbench {
namespace {

/// Every page is the same application, which reads its data from the JSON API.
/// It is also sent with a 404 or 503, so that it can explain and retry.
HttpResponse servePage(Backend &Shared, const HttpRequest &Request,
                       StringRef Page) {
  const StringRef RunName = Page.starts_with("runs/") ? Page : "";
  const grpc::Status Status = recordCall(
      Shared, "GetPage", Request.Peer, [&](TokenHolder &Caller) -> Error {
        ASSIGN_OR_RETURN(Caller, authorizeRequest(Shared, Request, "a page",
                                                  Readers, RunName));
        return RunName.empty() ? Error::success()
                               : getRun(Shared, RunName).takeError();
      });
  const unsigned HttpStatus = getHttpStatus(Status.error_code());
  if (!is_contained({grpc::OK, grpc::NOT_FOUND, grpc::UNAVAILABLE},
                    Status.error_code()))
    return createTextResponse(HttpStatus, Status.error_message());
  return {HttpStatus,
          {{"content-type", "text/html; charset=utf-8"}},
          cli::renderSitePage(
              {.Root = RunName.empty() ? "./" : "../",
               .LocationFlags = getLocationFlags(Shared),
               .IsAnonymous = isAnonymous(Shared.Options, Request)})};
}

/// A browser asks for a token only after a 401, which a public page never
/// sends.
HttpResponse serveLogin(Backend &Shared, const HttpRequest &Request) {
  if (isAnonymous(Shared.Options, Request))
    return createTextResponse(401, "give a token as the password");
  HttpResponse Response = servePage(Shared, Request, "");
  return Response.isSuccess() ? HttpResponse{303, {{"location", "./"}}}
                              : Response;
}

HttpResponse serveGitHubWebhook(Backend &Shared, const HttpRequest &Request) {
  std::string Outcome;
  const grpc::Status Status = recordCall(
      Shared, "ReceiveGitHubEvent", Request.Peer, [&](TokenHolder &) {
        return receiveGitHubEvent(Shared, Request).moveInto(Outcome);
      });
  return createTextResponse(getHttpStatus(Status.error_code()),
                            Status.ok() ? Outcome : Status.error_message());
}

HttpResponse routeRequest(Backend &Shared, const HttpRequest &Request) {
  StringRef Path = Request.getPath();
  const bool IsWebhook =
      Path == "/github/webhook" && Shared.Options.GitHub.isEnabled();
  if (const char *Method = IsWebhook ? "POST" : "GET";
      Request.Method != Method) {
    HttpResponse Response =
        createTextResponse(405, Twine("this path takes ") + Method);
    Response.Headers["allow"] = Method;
    return Response;
  }
  if (IsWebhook)
    return serveGitHubWebhook(Shared, Request);
  if (Path.consume_front("/api/v1/"))
    return handleApiRequest(Shared, Request, Path);
  if (Path == "/login")
    return serveLogin(Shared, Request);
  static const Regex PagePath("^/(history|workers|runs/[0-9]{1,18})?$");
  if (PagePath.match(Path))
    return servePage(Shared, Request, Path.drop_front());
  return createTextResponse(404, "there is no such page");
}

} // namespace

HttpResponse handleSiteRequest(Backend &Shared, const HttpRequest &Request) {
  HttpResponse Response = routeRequest(Shared, Request);
  Response.Headers["cache-control"] = "no-store";
  Response.Headers["x-content-type-options"] = "nosniff";
  Response.Headers["referrer-policy"] = "no-referrer";
  if (Response.Status == 401)
    Response.Headers["www-authenticate"] = "Basic realm=\"regbench\"";
  constexpr size_t MinCompressedBytes = 1024;
  if (Response.Body.size() >= MinCompressedBytes &&
      Request.Headers.lookup("accept-encoding").contains("zstd")) {
    Response.Body = compress(Response.Body);
    Response.Headers["content-encoding"] = "zstd";
  }
  return Response;
}

} // namespace regbench
