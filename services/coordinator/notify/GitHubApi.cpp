#include "services/coordinator/notify/GitHubApi.h"

#include "services/coordinator/http/HttpClient.h"
#include "services/coordinator/store/PullRequests.h"
#include "support/Files.h"
#include "support/Sleep.h"

#include "llvm/ADT/StringExtras.h"

#include <google/protobuf/util/time_util.h>

using namespace llvm;
using namespace std::chrono_literals;
using std::chrono::seconds;

namespace regbench {

/// How long GitHub asks for no further request, if it does.
static std::optional<seconds> getRateLimitDelay(const HttpResponse &Response) {
  constexpr seconds DefaultDelay = 60s, MaxDelay = 1h;
  int64_t Value = 0;
  if (to_integer(Response.Headers.lookup("retry-after"), Value, 10))
    return std::clamp(seconds(Value), 1s, MaxDelay);
  if (Response.Headers.lookup("x-ratelimit-remaining") == "0" &&
      to_integer(Response.Headers.lookup("x-ratelimit-reset"), Value, 10))
    return std::clamp(seconds(Value) - seconds(std::time(nullptr)), 1s,
                      MaxDelay);
  // A secondary limit may come as a 403 with neither header.
  if (Response.Status == 429 || Response.Status == 403)
    return DefaultDelay;
  return std::nullopt;
}

Expected<json::Value> GitHubApi::sendRequest(StringRef Method,
                                             const std::string &Path,
                                             std::string Body) {
  if (IsRateLimited)
    return failure("GitHub's rate limit is reached");
  const GitHubOptions &Options = Shared.Options.GitHub;
  // Reading the file each time lets an app's token be rotated.
  ASSIGN_OR_RETURN(const std::string Token, readSecretFile(Options.TokenFile));
  const HttpRequest Request{Method.str(),
                            StringRef(Options.ApiUrl).rtrim('/').str() +
                                "/repos/" + Path,
                            {{"accept", "application/vnd.github+json"},
                             {"authorization", "Bearer " + Token},
                             {"content-type", "application/json"},
                             {"x-github-api-version", "2022-11-28"}},
                            std::move(Body)};
  ASSIGN_OR_RETURN(const HttpResponse Response,
                   sendHttpRequest(Request, Shared.Stop));
  if (const auto Delay = getRateLimitDelay(Response)) {
    // A bare 403 may also be a missing permission, so it counts as a failure.
    IsRateLimited = Response.Status != 403 ||
                    Response.Headers.contains("retry-after") ||
                    Response.Headers.lookup("x-ratelimit-remaining") == "0";
    RETURN_IF_ERROR(suspendCommands(Shared.Db, *Delay));
  }
  if (Response.Status == 404)
    return nullptr;
  if (Response.isSuccess())
    return json::parse(Response.Body);
  const json::Value Details =
      expectedToOptional(json::parse(Response.Body)).value_or(nullptr);
  return failure("GitHub answered " + Method + " " + Path + " with status " +
                 Twine(Response.Status) + ": " + getString(Details, "message"));
}

Expected<json::Value> GitHubApi::getFrom(StringRef OtherRepository,
                                         const Twine &Path) {
  return sendRequest("GET", (OtherRepository + "/" + Path).str(), "");
}

Expected<json::Value> GitHubApi::write(StringRef Method, const Twine &Path,
                                       json::Object Body) {
  auto Result = sendRequest(Method, (Repository + "/" + Path).str(),
                            formatv("{0}", json::Value(std::move(Body))));
  // GitHub asks for a second between writes.
  sleepFor(1s, Shared.Stop);
  return Result;
}

Expected<std::string> readSecretFile(const std::string &File) {
  ASSIGN_OR_RETURN(const std::string Content, readFile(File));
  const StringRef Secret = StringRef(Content).trim();
  if (Secret.empty() || Secret.find_first_of("\r\n") != StringRef::npos)
    return failure(File + " has to hold one nonempty line");
  return Secret.str();
}

const json::Value *findMember(const json::Value &Root, StringRef Path) {
  const json::Value *Member = &Root;
  for (const StringRef Key : split(Path, '.')) {
    const json::Object *Parent = Member ? Member->getAsObject() : nullptr;
    Member = Parent ? Parent->get(Key) : nullptr;
  }
  return Member;
}

std::string getString(const json::Value &Root, StringRef Path) {
  const json::Value *Member = findMember(Root, Path);
  return Member ? Member->getAsString().value_or("").str() : "";
}

int64_t getInteger(const json::Value &Root, StringRef Path) {
  const json::Value *Member = findMember(Root, Path);
  return Member ? Member->getAsInteger().value_or(0) : 0;
}

int64_t getEpochSeconds(const json::Value &Root, StringRef Path) {
  google::protobuf::Timestamp Time;
  return google::protobuf::util::TimeUtil::FromString(getString(Root, Path),
                                                      &Time)
             ? Time.seconds()
             : 0;
}

} // namespace regbench
