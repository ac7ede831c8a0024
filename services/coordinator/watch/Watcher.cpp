#include "services/coordinator/watch/Watcher.h"
#include "services/coordinator/runs/Submit.h"
#include "services/coordinator/watch/History.h"
#include "support/Bytes.h"
#include "support/MergeBase.h"
#include "support/Sleep.h"

#include <thread>

using namespace llvm;

namespace regbench {

/// A fork's branch may be based on upstream commits that have not been fetched.
Error Watcher::refreshUpstream() const {
  std::stop_source Deadline;
  const std::stop_callback OnStop(Stop, [&] { Deadline.request_stop(); });
  const std::jthread Timer([&](const std::stop_token &Done) {
    if (sleepFor(std::chrono::seconds(10), Done))
      Deadline.request_stop();
  });
  return Commits.fetch(0, Deadline.get_token()).takeError();
}

Error Watcher::submit(const std::string &Branch, const std::string &Commit) {
  const std::string &Url = Options.Remotes[Remote];
  RunRequest Request{.Submission = Options.Watched,
                     .Submitter = "pushes to " + Url,
                     .RequestId = digestOfParts({Branch, Commit}),
                     .Series = Branch};
  const std::string Key = Request.RequestId;
  ASSIGN_OR_RETURN(const auto Earlier, findRequest(Db, Request));
  if (Earlier) {
    Sent.insert(Key);
    return Error::success();
  }
  const GitRepository &Git = Commits.repository();
  ASSIGN_OR_RETURN(
      const auto Base,
      findMergeBase(Git, Commit, std::string(Mirror::UpstreamPrefix)));
  if (!Base)
    return failure(Branch + " of " + Url + " shares no commit with main");
  if (Base->commit() != Commit) {
    v1::GitSource &Source = *Request.Submission.mutable_source();
    Source.set_repository(Url);
    *Source.mutable_base() = *Base;
    Source.mutable_head()->set_commit(Commit);
    Source.mutable_head()->set_label(Branch);
    ASSIGN_OR_RETURN(const unsigned CommitCount,
                     countCommits(Git, Base->commit(), Commit));
    Source.set_commit_count(CommitCount);
    RETURN_IF_ERROR(submitRun(Db, std::move(Request)).takeError());
  }
  Sent.insert(Key);
  return Error::success();
}

Error Watcher::poll() {
  ASSIGN_OR_RETURN(auto Branches, Commits.fetch(Remote, Stop));
  std::erase_if(Branches, [&](const auto &Branch) {
    return Sent.contains(digestOfParts({Branch.first, Branch.second}));
  });
  Error Problems = Remote == 0        ? recordMain(Db, Commits)
                   : Branches.empty() ? Error::success()
                                      : refreshUpstream();
  for (const auto &[Branch, Commit] : Branches)
    Problems = joinErrors(std::move(Problems), submit(Branch, Commit));
  return Problems;
}

} // namespace regbench
