#include "services/coordinator/runs/Submit.h"

#include "services/coordinator/runs/Reuse.h"
#include "services/coordinator/runs/SubmissionChecks.h"
#include "services/coordinator/store/Tasks.h"
#include "support/Bytes.h"

using namespace llvm;

namespace regbench {
namespace {

Error enqueuePreparation(Transaction &Tx, RunId Id) {
  QueuedTask Prepare;
  Prepare.Spec.mutable_prepare();
  return enqueue(Tx, Id, Prepare).takeError();
}

Expected<RunId> findOrCreateRun(Transaction &Tx, const RunRequest &Request) {
  const std::string Key = contentKey(Request.Submission);
  ASSIGN_OR_RETURN(const auto Existing, findOwnEqualRun(Tx, Request, Key));
  if (Existing && !Request.Submission.no_skip())
    return *Existing;
  ASSIGN_OR_RETURN(const RunId Id, insertRun(Tx, Request, Key));
  RETURN_IF_ERROR(startRun(Tx, Id, Request.Submission));
  return Id;
}

Error supersede(Transaction &Tx, const RunRequest &Request, RunId Newer) {
  ASSIGN_OR_RETURN(const std::vector<RunId> Queued,
                   findQueuedRuns(Tx, Request));
  for (const RunId Id : Queued)
    if (Id != Newer)
      RETURN_IF_ERROR(cancelRun(
          Tx, Id,
          {v1::ERROR_CODE_SUPERSEDED, "superseded by " + runName(Newer)}));
  return Error::success();
}

} // namespace

Error startRun(Transaction &Tx, RunId Id, const v1::Submission &Submission) {
  ASSIGN_OR_RETURN(const auto Equal, findEqualContent(Tx, Id));
  return Equal && !Submission.no_skip() ? followRun(Tx, Id, *Equal)
                                        : enqueuePreparation(Tx, Id);
}

Error restartRun(Transaction &Tx, RunId Id) {
  RETURN_IF_ERROR(resetRun(Tx, Id));
  return enqueuePreparation(Tx, Id);
}

Expected<RunId> submitRun(Database &Db, RunRequest Request) {
  RETURN_IF_ERROR(checkLine("the request id", Request.RequestId, 128));
  RETURN_IF_ERROR(checkLine("the series", Request.Series, 1024));
  const std::string Digest = digestOf(Request.Submission.SerializeAsString());
  RETURN_IF_ERROR(normalize(Db, Request.Submission));
  RunId Id = 0;
  RETURN_IF_ERROR(Db.transact([&](Transaction &Tx) -> Error {
    RETURN_IF_ERROR(lockSubmissions(Tx));
    ASSIGN_OR_RETURN(const auto Earlier, findRequest(Tx, Request));
    if (Earlier) {
      Id = Earlier->Run;
      if (Earlier->SubmissionDigest == Digest)
        return Error::success();
      return inputError("the request id was used for another submission; "
                        "choose a new one");
    }
    ASSIGN_OR_RETURN(Id, findOrCreateRun(Tx, Request));
    if (!Request.Series.empty())
      RETURN_IF_ERROR(supersede(Tx, Request, Id));
    if (Request.RequestId.empty())
      return Error::success();
    return recordRequest(Tx, Request, {Id, Digest});
  }));
  return Id;
}

} // namespace regbench
