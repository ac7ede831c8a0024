// The stored commits of main, and the spans that measure them.

#ifndef REGBENCH_SERVICES_COORDINATOR_STORE_HISTORY_H
#define REGBENCH_SERVICES_COORDINATOR_STORE_HISTORY_H

#include "regbench/v1/history_service.pb.h"
#include "services/coordinator/store/Runs.h"

namespace regbench {

/// Both serialize changes to the history. claimHistory does not wait, and gives
/// false if another transaction has the lock.
llvm::Error lockHistory(Transaction &Tx);
llvm::Expected<bool> claimHistory(Transaction &Tx);

llvm::Expected<bool> hasCommit(Session &Db, llvm::StringRef Id);
/// The first-parent count of the oldest stored commit.
llvm::Expected<std::optional<int64_t>> findOldestCommitIndex(Session &Db);

struct CommitRecord {
  std::string Id;
  int64_t EpochSeconds = 0;
  std::string Subject;
};

/// Makes \p Commits, which is not empty, the commits from \p FirstIndex on.
llvm::Error replaceCommits(Transaction &Tx, int64_t FirstIndex,
                           llvm::ArrayRef<CommitRecord> Commits);

struct SpanRecord {
  int64_t BaseIndex = 0, HeadIndex = 0;
  /// The span that this one is a half of.
  std::optional<int64_t> Parent;
  std::string BaseCommit, HeadCommit;
};

/// Takes in the runs that have ended, and returns the spans that are then due.
llvm::Expected<std::vector<SpanRecord>> advanceSpans(Transaction &Tx);
llvm::Error insertSpan(Transaction &Tx, const SpanRecord &Span, RunId Run);

/// Oldest first.
llvm::Expected<std::vector<Keyed<v1::HistoryPoint>>>
selectHistory(Session &Db, const v1::Series &Series, int64_t AfterKey,
              int Limit);

/// The series that the newest measured span has a point in, and the executed
/// programs of the newest 200.
llvm::Expected<std::vector<v1::Series>> selectSeries(Session &Db);

/// Newest first. A negative \p AfterKey starts at the newest.
llvm::Expected<std::vector<Keyed<v1::Step>>>
selectSteps(Session &Db, int64_t AfterKey, int Limit);

/// The spans of the last day in which a pass became slower.
llvm::Expected<int64_t> countRecentRegressions(Session &Db);

} // namespace regbench

#endif
