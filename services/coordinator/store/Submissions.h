// New runs, and runs that share their work.

#ifndef REGBENCH_SERVICES_COORDINATOR_STORE_SUBMISSIONS_H
#define REGBENCH_SERVICES_COORDINATOR_STORE_SUBMISSIONS_H

#include "services/coordinator/store/Runs.h"

namespace regbench {

struct RunRequest {
  v1::Submission Submission;
  std::string Submitter;
  /// As in SubmitRunRequest. Either may be empty.
  std::string RequestId;
  std::string Series;
  /// Its tasks wait for all others.
  bool Background = false;
};

/// Whether both sides are commits of the repository, with no patch.
bool isPushed(const v1::Submission &Submission);

/// Serializes the transactions that create runs or change which run follows
/// which. It is taken before any run's lock.
llvm::Error lockSubmissions(Transaction &Tx);

struct RequestRecord {
  RunId Run = 0;
  std::string SubmissionDigest;
};

/// What the request id of \p Request was first used for.
llvm::Expected<std::optional<RequestRecord>>
findRequest(Session &Db, const RunRequest &Request);
llvm::Error recordRequest(Transaction &Tx, const RunRequest &Request,
                          const RequestRecord &Record);

/// \p ContentKey is empty if the run is not to be reused.
llvm::Expected<RunId> insertRun(Transaction &Tx, const RunRequest &Request,
                                llvm::StringRef ContentKey);

/// An unfinished run with \p ContentKey, in the submitter's series.
llvm::Expected<std::optional<RunId>>
findOwnEqualRun(Session &Db, const RunRequest &Request,
                llvm::StringRef ContentKey);

/// The runs of the submitter's series that no worker has started.
llvm::Expected<std::vector<RunId>> findQueuedRuns(Session &Db,
                                                  const RunRequest &Request);

/// A run that holds results, or is producing them.
struct EqualRun {
  RunId Id = 0;
  bool Succeeded = false;
};

/// Another run that does the work of \p Id, by its submission or by its plan.
llvm::Expected<std::optional<EqualRun>> findEqualContent(Transaction &Tx,
                                                         RunId Id);
llvm::Expected<std::optional<EqualRun>> findEqualPlan(Session &Db, RunId Id);

/// Lets \p Id share the results of \p Source, now or when it has them.
llvm::Error followRun(Transaction &Tx, RunId Id, const EqualRun &Source);

/// Cancels \p Id, unless it has ended. If other runs follow it, the first takes
/// over its tasks and results. The caller holds lockSubmissions.
llvm::Error cancelRun(Transaction &Tx, RunId Id,
                      const ErrorDetails &Reason = {});

} // namespace regbench

#endif
