#include "services/coordinator/notify/PullRequestSource.h"

#include "services/coordinator/http/Http.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench {

/// The event does not name the head, and may be delivered late. So each push
/// since \p CommentSeconds is undone, including those of that same second.
static Expected<std::string> findHeadAt(GitHubApi &Api, const json::Value &Pull,
                                        int64_t CommentSeconds) {
  constexpr size_t PageSize = 100;
  std::string Head = getString(Pull, "head.sha");
  // A deleted fork has no pushed_at, and can have no pushes.
  if (getEpochSeconds(Pull, "head.repo.pushed_at") < CommentSeconds)
    return Head;

  const char *const Undetermined =
      "the head at the time of the comment cannot be determined; comment again";
  ASSIGN_OR_RETURN(
      const json::Value Response,
      Api.getFrom(
          getString(Pull, "head.repo.full_name"),
          "activity?direction=desc&per_page=" + Twine(PageSize) + "&ref=" +
              encodeUrlComponent("refs/heads/" + getString(Pull, "head.ref"))));
  const json::Array *Pushes = Response.getAsArray();
  if (!Pushes)
    return inputError(Undetermined);
  if (!Pushes->empty() && getString(Pushes->front(), "after") != Head)
    return failure(
        "the pull request and its branch's activity have different heads");
  for (const json::Value &Push : *Pushes) {
    if (getEpochSeconds(Push, "timestamp") < CommentSeconds)
      return Head;
    Head = getString(Push, "before");
  }
  // A branch's creation has a `before` of zeros.
  if (Pushes->size() == PageSize ||
      Head.find_first_not_of('0') == std::string::npos)
    return inputError(Undetermined);
  return Head;
}

Expected<v1::GitSource> resolvePullRequest(GitHubApi &Api,
                                           const PullRequestComment &Comment) {
  ASSIGN_OR_RETURN(const json::Value Pull,
                   Api.get("pulls/" + Twine(Comment.PullNumber)));
  if (getString(Pull, "state") != "open")
    return inputError("the pull request is not open");
  ASSIGN_OR_RETURN(const std::string Head,
                   findHeadAt(Api, Pull, Comment.EpochSeconds));
  const std::string BaseBranch = getString(Pull, "base.ref");
  ASSIGN_OR_RETURN(const json::Value Comparison,
                   Api.get("compare/" + encodeUrlComponent(BaseBranch) + "..." +
                           Head + "?per_page=1"));
  const std::string Base = getString(Comparison, "merge_base_commit.sha");
  if (Base.empty() || Base == Head)
    return inputError("commit " + Head + " has no change to compare with " +
                      BaseBranch);

  // GitHub keeps a fork's commits in the target repository too.
  v1::GitSource Source;
  Source.set_repository(Comment.Remote);
  Source.mutable_base()->set_commit(Base);
  Source.mutable_base()->set_label(BaseBranch);
  Source.mutable_head()->set_commit(Head);
  Source.mutable_head()->set_label(getString(Pull, "head.label"));
  Source.set_commit_count(getInteger(Comparison, "ahead_by"));
  return Source;
}

} // namespace regbench
