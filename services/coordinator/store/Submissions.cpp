#include "services/coordinator/store/Submissions.h"

#include "services/coordinator/store/Sql.h"

using namespace llvm;
using namespace regbench::sql;

namespace regbench {

static constexpr File SubmissionSql = {
#include "services/coordinator/store/Submissions.sql.inc"
};

static EqualRun decodeEqualRun(Row &Fields) {
  return {Fields.get<int64_t>("id"), Fields.get<bool>("succeeded")};
}

bool isPushed(const v1::Submission &Submission) {
  const v1::GitSource &Source = Submission.source();
  return !Submission.has_prebuilt() && Source.base().patch_digest().empty() &&
         Source.head().patch_digest().empty();
}

Error lockSubmissions(Transaction &Tx) {
  return execute(Tx, SubmissionSql["lock_submissions"]);
}

Expected<std::optional<RequestRecord>> findRequest(Session &Db,
                                                   const RunRequest &Request) {
  return selectOne(Db, SubmissionSql["find_request"],
                   {Request.Submitter, Request.RequestId}, [](Row &Fields) {
                     return RequestRecord{
                         Fields.get<int64_t>("run_id"),
                         Fields.get<std::string>("submission_digest")};
                   });
}

Error recordRequest(Transaction &Tx, const RunRequest &Request,
                    const RequestRecord &Record) {
  return execute(Tx, SubmissionSql["record_request"],
                 {Request.Submitter, Request.RequestId, Record.SubmissionDigest,
                  Record.Run});
}

Expected<RunId> insertRun(Transaction &Tx, const RunRequest &Request,
                          StringRef ContentKey) {
  const v1::GitSource &Source = Request.Submission.source();
  return selectValue(Tx, SubmissionSql["insert_run"],
                     {Request.Submitter, Request.Series,
                      Value::fromMessage(Request.Submission),
                      Source.repository(), Source.base().commit(),
                      Source.head().commit(), Source.head().label(), ContentKey,
                      Request.Background, isPushed(Request.Submission)},
                     readColumn<RunId>("id"));
}

Expected<std::optional<RunId>>
findOwnEqualRun(Session &Db, const RunRequest &Request, StringRef ContentKey) {
  return selectOne(Db, SubmissionSql["find_own_equal_run"],
                   {ContentKey, Request.Submitter, Request.Series},
                   readColumn<RunId>("id"));
}

Expected<std::vector<RunId>> findQueuedRuns(Session &Db,
                                            const RunRequest &Request) {
  return selectAll(Db, SubmissionSql["find_queued_in_series"],
                   {Request.Submitter, Request.Series},
                   readColumn<RunId>("id"));
}

Expected<std::optional<EqualRun>> findEqualContent(Transaction &Tx, RunId Id) {
  return selectOne(Tx, SubmissionSql["find_equal_content"], {Id},
                   decodeEqualRun);
}

Expected<std::optional<EqualRun>> findEqualPlan(Session &Db, RunId Id) {
  return selectOne(Db, SubmissionSql["find_equal_plan"], {Id}, decodeEqualRun);
}

Error followRun(Transaction &Tx, RunId Id, const EqualRun &Source) {
  RETURN_IF_ERROR(execute(Tx, SubmissionSql["follow_run"], {Id, Source.Id}));
  return Source.Succeeded ? endRun(Tx, Id, Stage::Succeeded) : Error::success();
}

Error cancelRun(Transaction &Tx, RunId Id, const ErrorDetails &Reason) {
  ASSIGN_OR_RETURN(const bool Unfinished, lockRun(Tx, Id));
  if (!Unfinished)
    return Error::success();
  ASSIGN_OR_RETURN(const auto Successor,
                   selectOne(Tx, SubmissionSql["lock_first_follower"], {Id},
                             readColumn<RunId>("id")));
  if (Successor) {
    RETURN_IF_ERROR(
        execute(Tx, SubmissionSql["drop_prepare_task"], {*Successor}));
    RETURN_IF_ERROR(
        execute(Tx, SubmissionSql["transfer_work"], {Id, *Successor}));
  }
  return endRun(Tx, Id, Stage::Cancelled, Reason);
}

} // namespace regbench
