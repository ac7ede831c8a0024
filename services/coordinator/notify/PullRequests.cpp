#include "services/coordinator/notify/PullRequests.h"

#include "services/coordinator/http/Http.h"
#include "services/coordinator/notify/PullRequestReply.h"
#include "services/coordinator/notify/PullRequestSource.h"
#include "services/coordinator/notify/SlashCommand.h"
#include "services/coordinator/runs/Submit.h"

#include "llvm/ADT/StringExtras.h"

#include <spdlog/spdlog.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace regbench {
namespace {

constexpr std::chrono::milliseconds RefreshInterval = 2s;
/// With delays that double from 2 seconds, these take about nine hours.
constexpr int64_t MaxFailureCount = 14;

Expected<bool> hasWriteAccess(GitHubApi &Api, StringRef Login) {
  ASSIGN_OR_RETURN(
      const json::Value Access,
      Api.get("collaborators/" + encodeUrlComponent(Login) + "/permission"));
  // GitHub reports the role "maintain" as "write".
  const std::string Permission = getString(Access, "permission");
  return Permission == "admin" || Permission == "write";
}

Expected<RunId> submitCommand(Backend &Shared, GitHubApi &Api,
                              const PullRequestComment &Comment) {
  // Workers keep stored measurements apart by submitter, and a pull request's
  // code is not its commenter's.
  const std::string PullName =
      Comment.Repository + "#" + itostr(Comment.PullNumber);
  RunRequest Request{.Submitter = "pull request " + PullName,
                     .RequestId = "comment " + itostr(Comment.Id),
                     .Series = PullName};
  ASSIGN_OR_RETURN(const auto Earlier, findRequest(Shared.Db, Request));
  if (Earlier)
    return Earlier->Run;
  ASSIGN_OR_RETURN(Request.Submission,
                   parseSlashCommand(Comment.CommandLine,
                                     Shared.Options.Watched,
                                     Shared.Options.GitHub.AllowedFlags));
  ASSIGN_OR_RETURN(*Request.Submission.mutable_source(),
                   resolvePullRequest(Api, Comment));
  return submitRun(Shared.Db, std::move(Request));
}

/// Returns whether \p Command is finished.
Expected<bool> advanceCommand(Backend &Shared, GitHubApi &Api,
                              PullRequestCommand &Command) {
  if (!Command.Run && Command.Rejection.empty()) {
    ASSIGN_OR_RETURN(const bool IsAuthorized,
                     hasWriteAccess(Api, Command.Comment.Author));
    // A reply would let anyone make the coordinator post comments.
    if (!IsAuthorized) {
      spdlog::warn("ignored /regbench from {}, who has no write access to {}",
                   Command.Comment.Author, Command.Comment.Repository);
      return true;
    }
    RETURN_IF_ERROR(handleErrors(
        submitCommand(Shared, Api, Command.Comment).moveInto(Command.Run),
        [&](const InputError &Cause) { Command.Rejection = Cause.message(); }));
  }
  return publishCommand(Shared, Api, Command);
}

} // namespace

Error processPullRequestCommands(Backend &Shared) {
  while (!Shared.Stop.stop_requested()) {
    ASSIGN_OR_RETURN(auto Command, claimCommand(Shared.Db));
    if (!Command)
      break;
    GitHubApi Api(Shared, Command->Comment.Repository);
    bool IsFinished = false;
    if (Error E = advanceCommand(Shared, Api, *Command).moveInto(IsFinished)) {
      Command->FailureCount += !Api.isRateLimited();
      IsFinished = Command->FailureCount > MaxFailureCount;
      spdlog::warn("{} /regbench on {}#{}: {}",
                   IsFinished ? "abandoned" : "will retry",
                   Command->Comment.Repository, Command->Comment.PullNumber,
                   toString(std::move(E)));
    } else {
      Command->FailureCount = 0;
    }
    std::optional<std::chrono::milliseconds> Delay;
    if (!IsFinished)
      Delay = RefreshInterval *
              (int64_t(1) << std::max<int64_t>(Command->FailureCount - 1, 0));
    RETURN_IF_ERROR(updateCommand(Shared.Db, *Command));
    RETURN_IF_ERROR(scheduleCommand(Shared.Db, Command->Comment.Id, Delay));
  }
  return Error::success();
}

} // namespace regbench
