// The start of a run.

#ifndef REGBENCH_SERVICES_COORDINATOR_RUNS_SUBMIT_H
#define REGBENCH_SERVICES_COORDINATOR_RUNS_SUBMIT_H

#include "services/coordinator/store/Submissions.h"

namespace regbench {

/// The run that answers \p Request: a new one, or the submitter's own equal run
/// of the same series.
llvm::Expected<RunId> submitRun(Database &Db, RunRequest Request);

/// Lets the locked run \p Id, which has no tasks, follow a run with equal
/// content, or else queues its preparation. The caller holds lockSubmissions.
llvm::Error startRun(Transaction &Tx, RunId Id,
                     const v1::Submission &Submission);

/// Discards the plan and the results of the locked run \p Id, and queues its
/// preparation.
llvm::Error restartRun(Transaction &Tx, RunId Id);

} // namespace regbench

#endif
