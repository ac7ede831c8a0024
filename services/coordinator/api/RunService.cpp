// The handlers of RunService.

#include "services/coordinator/api/Listing.h"
#include "services/coordinator/api/Queries.h"
#include "services/coordinator/api/Questions.h"
#include "services/coordinator/api/Services.h"
#include "services/coordinator/runs/Remotes.h"
#include "services/coordinator/runs/SubmissionChecks.h"
#include "services/coordinator/runs/Submit.h"

#include "regbench/v1/run_service.grpc.pb.h"
#include "services/coordinator/api/Reductions.h"
#include "services/coordinator/store/Blobs.h"

using namespace llvm;
using grpc::ServerContext;
using grpc::Status;

namespace regbench {
namespace {

class RunHandlers final : public v1::RunService::Service {
public:
  explicit RunHandlers(Backend &Shared) : Shared(Shared), Db(Shared.Db) {}

  Status SubmitRun(ServerContext *Context, const v1::SubmitRunRequest *Request,
                   v1::SubmitRunResponse *Response) override {
    return serve(Shared, *Context, __func__, Role::Submit,
                 [&](const Call &Admitted) {
                   return submit(Admitted.Caller,
                                 {Request->submission(), Admitted.Caller.Name,
                                  Request->request_id(), Request->series()},
                                 *Response->mutable_run());
                 });
  }

  Status GetRun(ServerContext *Context, const v1::GetRunRequest *Request,
                v1::GetRunResponse *Response) override {
    return serve(Shared, *Context, __func__, Readers, [&](const Call &) {
      return getRun(Shared, Request->name()).moveInto(*Response->mutable_run());
    });
  }

  Status ListRuns(ServerContext *Context, const v1::ListRunsRequest *Request,
                  v1::ListRunsResponse *Response) override {
    return serve(Shared, *Context, __func__, Readers, [&](const Call &) {
      return listRuns(Shared, /*OnlyPublic=*/false, *Request, *Response);
    });
  }

  Status WatchRun(ServerContext *Context, const v1::WatchRunRequest *Request,
                  grpc::ServerWriter<v1::WatchRunResponse> *Writer) override {
    return serve(Shared, *Context, __func__, Readers,
                 [&](const Call &Admitted) {
                   return watch(Admitted, Request->name(), *Writer);
                 });
  }

  Status CancelRun(ServerContext *Context, const v1::CancelRunRequest *Request,
                   v1::CancelRunResponse *Response) override {
    return serve(Shared, *Context, __func__, Role::Submit,
                 [&](const Call &Admitted) {
                   return cancel(Admitted.Caller, Request->name())
                       .moveInto(*Response->mutable_run());
                 });
  }

  Status RetryRun(ServerContext *Context, const v1::RetryRunRequest *Request,
                  v1::RetryRunResponse *Response) override {
    return serve(
        Shared, *Context, __func__, Role::Submit, [&](const Call &Admitted) {
          return retry(Admitted.Caller, *Request, *Response->mutable_run());
        });
  }

  Status GetReport(ServerContext *Context, const v1::GetReportRequest *Request,
                   v1::GetReportResponse *Response) override {
    return serve(Shared, *Context, __func__, Readers, [&](const Call &) {
      return getReport(Db, Request->name())
          .moveInto(*Response->mutable_report());
    });
  }

  Status GetSummary(ServerContext *Context,
                    const v1::GetSummaryRequest *Request,
                    v1::GetSummaryResponse *Response) override {
    return serve(Shared, *Context, __func__, Readers, [&](const Call &) {
      return getSummary(Shared, Request->name())
          .moveInto(*Response->mutable_summary());
    });
  }

  Status ListPasses(ServerContext *Context,
                    const v1::ListPassesRequest *Request,
                    v1::ListPassesResponse *Response) override {
    return serve(Shared, *Context, __func__, Readers, [&](const Call &) {
      return listPasses(Db, *Request, *Response);
    });
  }

  Status ListCases(ServerContext *Context, const v1::ListCasesRequest *Request,
                   v1::ListCasesResponse *Response) override {
    return serve(Shared, *Context, __func__, Readers, [&](const Call &) {
      return listCases(Db, Shared.Plans, *Request, *Response);
    });
  }

  Status ListDiffs(ServerContext *Context, const v1::ListDiffsRequest *Request,
                   v1::ListDiffsResponse *Response) override {
    return serve(Shared, *Context, __func__, Readers, [&](const Call &) {
      return listDiffs(Db, *Request, *Response);
    });
  }

  Status ListOmissions(ServerContext *Context,
                       const v1::ListOmissionsRequest *Request,
                       v1::ListOmissionsResponse *Response) override {
    return serve(Shared, *Context, __func__, Readers, [&](const Call &) {
      return listOmissions(Db, *Request, *Response);
    });
  }

  Status ExplainPass(ServerContext *Context,
                     const v1::ExplainPassRequest *Request,
                     v1::ExplainPassResponse *Response) override {
    return serve(Shared, *Context, __func__, Role::Submit,
                 [&](const Call &Admitted) {
                   return explainPass(Admitted, *Request, *Response);
                 });
  }

  Status ReproduceCase(ServerContext *Context,
                       const v1::ReproduceCaseRequest *Request,
                       v1::ReproduceCaseResponse *Response) override {
    return serve(Shared, *Context, __func__, Role::Submit,
                 [&](const Call &Admitted) {
                   return reproduceCase(Admitted, *Request, *Response);
                 });
  }

  Status RegisterSuite(ServerContext *Context,
                       const v1::RegisterSuiteRequest *Request,
                       v1::RegisterSuiteResponse *) override {
    return serve(Shared, *Context, __func__, Role::Admin,
                 [&](const Call &) -> Error {
                   const v1::SuiteRef &Suite = Request->suite();
                   RETURN_IF_ERROR(checkPackedSuite(Db, Suite));
                   return registerSuite(Db, Suite.name(), Suite.digest());
                 });
  }

  Status ListExplanations(ServerContext *Context,
                          const v1::ListExplanationsRequest *Request,
                          v1::ListExplanationsResponse *Response) override {
    return serve(Shared, *Context, __func__, Readers, [&](const Call &) {
      return listExplanations(Db, *Request, *Response);
    });
  }

  Status StartReduction(ServerContext *Context,
                        const v1::StartReductionRequest *Request,
                        v1::StartReductionResponse *Response) override {
    return serve(Shared, *Context, __func__, Role::Submit, [&](const Call &) {
      return startReduction(Shared, *Request)
          .moveInto(*Response->mutable_reduction());
    });
  }

  Status GetReduction(ServerContext *Context,
                      const v1::GetReductionRequest *Request,
                      v1::GetReductionResponse *Response) override {
    return serve(Shared, *Context, __func__, Readers, [&](const Call &) {
      return getReduction(Db, Request->name())
          .moveInto(*Response->mutable_reduction());
    });
  }

private:
  Error submit(const TokenHolder &Caller, RunRequest Request, v1::Run &Run) {
    RETURN_IF_ERROR(admitSources(Shared.Options.Remotes, Caller.Granted,
                                 Request.Submission));
    ASSIGN_OR_RETURN(const RunId Id, submitRun(Db, std::move(Request)));
    return getRun(Shared, runName(Id)).moveInto(Run);
  }

  Error watch(const Call &Admitted, StringRef Name,
              grpc::ServerWriter<v1::WatchRunResponse> &Writer) {
    std::string Sent;
    return Admitted.waitUntil(Shared.RunsChanged, [&]() -> Expected<bool> {
      v1::WatchRunResponse Response;
      ASSIGN_OR_RETURN(*Response.mutable_run(), getRun(Shared, Name));
      if (std::string Now = Response.SerializeAsString(); Now != Sent) {
        Writer.Write(Response);
        Sent = std::move(Now);
      }
      return Response.run().has_end_time();
    });
  }

  Expected<v1::Run> cancel(const TokenHolder &Caller, StringRef Name) {
    ASSIGN_OR_RETURN(const RunId Id, parseRunName(Name));
    ASSIGN_OR_RETURN(const v1::Run Run, describeRun(Db, Id));
    if (Caller.Granted != Role::Admin && Caller.Name != Run.submitter())
      return apiError(grpc::PERMISSION_DENIED,
                      "only its submitter or an administrator can cancel " +
                          Name);
    RETURN_IF_ERROR(Db.transact([&](Transaction &Tx) -> Error {
      RETURN_IF_ERROR(lockSubmissions(Tx));
      return cancelRun(Tx, Id);
    }));
    return describeRun(Db, Id);
  }

  Error retry(const TokenHolder &Caller, const v1::RetryRunRequest &Request,
              v1::Run &Run) {
    ASSIGN_OR_RETURN(const v1::Run Old, getRun(Shared, Request.name()));
    if (Old.state() != v1::RUN_STATE_FAILED &&
        Old.state() != v1::RUN_STATE_CANCELLED)
      return apiError(grpc::FAILED_PRECONDITION,
                      Old.name() +
                          " has not failed or been cancelled; to "
                          "measure it again, submit it with --no-skip");
    return submit(Caller, {Old.submission(), Caller.Name, Request.request_id()},
                  Run);
  }

  Backend &Shared;
  Database &Db;
};

} // namespace

std::unique_ptr<grpc::Service> makeRunService(Backend &Shared) {
  return std::make_unique<RunHandlers>(Shared);
}

} // namespace regbench
