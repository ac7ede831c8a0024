#include "services/coordinator/notify/PullRequestReply.h"

#include "services/coordinator/api/Queries.h"
#include "services/coordinator/notify/RunNotice.h"
#include "services/render/Render.h"

#include "llvm/ADT/StringExtras.h"

#include <google/protobuf/util/time_util.h>

using namespace llvm;

namespace regbench {
namespace {

std::string getCommentsPath(const PullRequestCommand &Command) {
  return "issues/" + itostr(Command.Comment.PullNumber) + "/comments";
}

/// Finds a reply whose creation succeeded without an acknowledgement.
Expected<std::optional<int64_t>> findReply(GitHubApi &Api,
                                           const PullRequestCommand &Command) {
  using google::protobuf::util::TimeUtil;
  constexpr size_t PageSize = 100;
  const std::string Since = TimeUtil::ToString(
      TimeUtil::SecondsToTimestamp(Command.Comment.EpochSeconds));
  for (unsigned PageNumber = 1;; ++PageNumber) {
    ASSIGN_OR_RETURN(const json::Value Response,
                     Api.get(getCommentsPath(Command) + "?since=" + Since +
                             "&per_page=" + utostr(PageSize) +
                             "&page=" + utostr(PageNumber)));
    const json::Array *Comments = Response.getAsArray();
    if (!Comments)
      return std::nullopt;
    for (const json::Value &Comment : *Comments)
      if (getString(Comment, "body").contains(Command.Marker))
        return getInteger(Comment, "id");
    if (Comments->size() < PageSize)
      return std::nullopt;
  }
}

Error writeReply(Backend &Shared, GitHubApi &Api, PullRequestCommand &Command,
                 const std::string &Markdown) {
  json::Object Body{
      {"body", Markdown + "\n<!-- regbench " + Command.Marker + " -->\n"}};
  if (!Command.ReplyId && Command.ReplyAttempted)
    RETURN_IF_ERROR(findReply(Api, Command).moveInto(Command.ReplyId));
  // A reply that someone has deleted gives a 404, and stays deleted.
  if (Command.ReplyId)
    return Api
        .write("PATCH", "issues/comments/" + Twine(*Command.ReplyId),
               std::move(Body))
        .takeError();

  Command.ReplyAttempted = true;
  RETURN_IF_ERROR(updateCommand(Shared.Db, Command));
  ASSIGN_OR_RETURN(
      const json::Value Reply,
      Api.write("POST", getCommentsPath(Command), std::move(Body)));
  if (!getInteger(Reply, "id"))
    return failure("GitHub created no comment; check the token's permissions");
  Command.ReplyId = getInteger(Reply, "id");
  return Error::success();
}

struct CommitStatus {
  std::string State, Description;
};

/// The description is fixed text, so it needs no escaping or truncation.
CommitStatus getCommitStatus(const v1::Run &Run) {
  if (!Run.has_end_time())
    return {"pending", "Measuring"};
  if (Run.state() == v1::RUN_STATE_CANCELLED)
    return {"error", "The run was cancelled"};
  if (Run.error_code() == v1::ERROR_CODE_HEAD_BUILD_FAILED)
    return {"failure", "The head does not build"};
  if (Run.state() == v1::RUN_STATE_FAILED)
    return {"error", "The run failed"};

  const auto HasVerdict = [&](v1::RunVerdict Verdict) {
    return is_contained(Run.answer().verdicts(), Verdict);
  };
  const bool IsRegression = HasVerdict(v1::RUN_VERDICT_SLOWER) ||
                            HasVerdict(v1::RUN_VERDICT_FAILING_CASES);
  std::string Description =
      HasVerdict(v1::RUN_VERDICT_SLOWER)      ? "Compile time is slower"
      : HasVerdict(v1::RUN_VERDICT_FASTER)    ? "Compile time is faster"
      : HasVerdict(v1::RUN_VERDICT_UNCHANGED) ? "Compile time is unchanged"
                                              : "Compile time is inconclusive";
  if (HasVerdict(v1::RUN_VERDICT_FAILING_CASES))
    Description += "; cases fail";
  else if (HasVerdict(v1::RUN_VERDICT_OUTPUT_CHANGED))
    Description += "; output changed";
  return {IsRegression                               ? "failure"
          : HasVerdict(v1::RUN_VERDICT_INCONCLUSIVE) ? "error"
                                                     : "success",
          Description};
}

Error writeStatus(Backend &Shared, GitHubApi &Api, PullRequestCommand &Command,
                  const v1::Run &Run) {
  const CommitStatus Status = getCommitStatus(Run);
  if (Status.State == Command.StatusKey)
    return Error::success();
  // A commit shows one status of a context, which belongs to its latest
  // command.
  ASSIGN_OR_RETURN(const bool IsSuperseded,
                   hasNewerCommand(Shared.Db, Command.Comment.Id));
  if (!IsSuperseded) {
    ASSIGN_OR_RETURN(
        const json::Value Created,
        Api.write("POST",
                  "statuses/" + Run.submission().source().head().commit(),
                  json::Object{{"state", Status.State},
                               {"description", Status.Description},
                               {"target_url", Run.report_uri()},
                               {"context", "regbench"}}));
    if (!Created.getAsObject())
      return failure(
          "GitHub created no commit status; check the token's permissions");
  }
  Command.StatusKey = Status.State;
  return Error::success();
}

} // namespace

Expected<bool> publishCommand(Backend &Shared, GitHubApi &Api,
                              PullRequestCommand &Command) {
  if (!Command.Run) {
    RETURN_IF_ERROR(
        writeReply(Shared, Api, Command,
                   cli::renderMarkdown(
                       {.Title = "regbench started no run",
                        .Answer = {{"Reason: " + Command.Rejection + "."}}})));
    return true;
  }
  ASSIGN_OR_RETURN(const v1::Run Run, getRun(Shared, runName(*Command.Run)));
  const std::string ReplyKey =
      Run.has_end_time()
          ? "final"
          : describeProgress(Run) + (Run.has_report() ? " early" : "");
  if (ReplyKey != Command.ReplyKey) {
    ASSIGN_OR_RETURN(const cli::Summary Notice, createRunNotice(Shared, Run));
    RETURN_IF_ERROR(writeReply(Shared, Api, Command,
                               cli::renderMarkdown(Notice) +
                                   "\n[Open the run](<" + Run.report_uri() +
                                   ">)\n"));
    Command.ReplyKey = ReplyKey;
  }
  RETURN_IF_ERROR(writeStatus(Shared, Api, Command, Run));
  return Run.has_end_time();
}

} // namespace regbench
