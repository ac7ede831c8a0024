#include "services/coordinator/watch/History.h"
#include "services/coordinator/runs/Submit.h"
#include "services/coordinator/store/History.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench {

Error recordMain(Database &Db, const Mirror &Commits) {
  const GitRepository &Git = Commits.repository();
  ASSIGN_OR_RETURN(const auto Tip, Git.resolve(Mirror::Main));
  return Db.transact([&](Transaction &Tx) -> Error {
    RETURN_IF_ERROR(lockHistory(Tx));
    ASSIGN_OR_RETURN(const bool IsStored, hasCommit(Tx, Tip.value_or("")));
    // Another coordinator may have seen a later main than this one has.
    if (!Tip || IsStored)
      return Error::success();

    ASSIGN_OR_RETURN(
        const std::string Count,
        Git.output({"rev-list", "--count", "--first-parent", *Tip}));
    ASSIGN_OR_RETURN(const auto Oldest, findOldestCommitIndex(Tx));
    const int64_t Last = std::stoll(Count);
    const int64_t First = std::min(Oldest.value_or(Last), Last);
    ASSIGN_OR_RETURN(
        const std::string Log,
        Git.output({"log", "-z", "--first-parent", "--reverse", "--no-mailmap",
                    "--no-notes", "--format=%H %ct %s",
                    "--max-count=" + itostr(Last - First + 1), *Tip}));
    std::vector<CommitRecord> Records;
    for (const StringRef Entry : split(StringRef(Log).drop_back(), '\0')) {
      const auto [Id, Rest] = Entry.split(' ');
      const auto [Time, Subject] = Rest.split(' ');
      Records.push_back(
          {Id.str(), std::atoll(Time.data()), Subject.take_front(200).str()});
    }
    return replaceCommits(Tx, First, Records);
  });
}

Error extendHistory(Database &Db, const CoordinatorOptions &Options) {
  return Db.transact([&](Transaction &Tx) -> Error {
    ASSIGN_OR_RETURN(const bool Claimed, claimHistory(Tx));
    if (!Claimed)
      return Error::success();
    ASSIGN_OR_RETURN(const auto Due, advanceSpans(Tx));
    for (const SpanRecord &Span : Due) {
      RunRequest Request{.Submission = Options.Watched,
                         .Submitter = "history of main",
                         .Background = true};
      v1::GitSource &Source = *Request.Submission.mutable_source();
      Source.set_repository(Options.Remotes.front());
      Source.mutable_base()->set_commit(Span.BaseCommit);
      Source.mutable_base()->set_label("main #" + itostr(Span.BaseIndex));
      Source.mutable_head()->set_commit(Span.HeadCommit);
      Source.mutable_head()->set_label("main #" + itostr(Span.HeadIndex));
      Source.set_commit_count(Span.HeadIndex - Span.BaseIndex);
      // If this transaction is lost, the next one joins the same run.
      ASSIGN_OR_RETURN(const RunId Run, submitRun(Db, std::move(Request)));
      RETURN_IF_ERROR(insertSpan(Tx, Span, Run));
    }
    return Error::success();
  });
}

} // namespace regbench
