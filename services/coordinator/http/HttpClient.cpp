// The only file that calls libcurl.

#include "services/coordinator/http/HttpClient.h"

#include "support/Error.h"

#include "llvm/ADT/ScopeExit.h"

#include <curl/curl.h>

using namespace llvm;

namespace regbench {

static constexpr long TimeoutSeconds = 15;
static constexpr size_t MaxBodyBytes = 32 << 20;

static size_t appendBody(char *Data, size_t, size_t Size, void *Context) {
  std::string &Body = *static_cast<std::string *>(Context);
  Body.append(Data, Size);
  return Body.size() > MaxBodyBytes ? 0 : Size;
}

static int checkStop(void *Context, curl_off_t, curl_off_t, curl_off_t,
                     curl_off_t) {
  return static_cast<const std::stop_token *>(Context)->stop_requested();
}

Expected<HttpResponse> sendHttpRequest(const HttpRequest &Request,
                                       const std::stop_token &Stop) {
  CURL *Handle = curl_easy_init();
  curl_slist *Headers = nullptr;
  const scope_exit Cleanup([&] {
    curl_easy_cleanup(Handle);
    curl_slist_free_all(Headers);
  });
  for (const auto &[Name, Value] : Request.Headers)
    Headers = curl_slist_append(Headers, (Name + ": " + Value).str().c_str());

  HttpResponse Response;
  curl_easy_setopt(Handle, CURLOPT_URL, Request.Target.c_str());
  curl_easy_setopt(Handle, CURLOPT_CUSTOMREQUEST, Request.Method.c_str());
  curl_easy_setopt(Handle, CURLOPT_HTTPHEADER, Headers);
  curl_easy_setopt(Handle, CURLOPT_USERAGENT, "regbench");
  if (!Request.Body.empty())
    curl_easy_setopt(Handle, CURLOPT_POSTFIELDS, Request.Body.c_str());
  curl_easy_setopt(Handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(Handle, CURLOPT_TIMEOUT, TimeoutSeconds);
  curl_easy_setopt(Handle, CURLOPT_WRITEFUNCTION, appendBody);
  curl_easy_setopt(Handle, CURLOPT_WRITEDATA, &Response.Body);
  curl_easy_setopt(Handle, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(Handle, CURLOPT_XFERINFOFUNCTION, checkStop);
  curl_easy_setopt(Handle, CURLOPT_XFERINFODATA, &Stop);
  if (const CURLcode Code = curl_easy_perform(Handle))
    return failure("the request to " + getUrlAuthority(Request.Target) +
                   " failed: " + curl_easy_strerror(Code));

  long Status = 0;
  curl_easy_getinfo(Handle, CURLINFO_RESPONSE_CODE, &Status);
  Response.Status = Status;
  for (curl_header *Header = nullptr;
       (Header = curl_easy_nextheader(Handle, CURLH_HEADER, -1, Header));)
    Response.Headers[StringRef(Header->name).lower()] = Header->value;
  return Response;
}

} // namespace regbench
