#include "services/cli/Client.h"

#include "regbench/v1/fleet_service.grpc.pb.h"
#include "regbench/v1/history_service.grpc.pb.h"
#include "regbench/v1/run_service.grpc.pb.h"
#include "services/render/Listings.h"
#include "services/render/Words.h"
#include "support/Error.h"
#include "support/Sleep.h"
#include "support/rpc/Connection.h"

#include "llvm/ADT/StringExtras.h"

#include <thread>

using namespace llvm;

namespace regbench::cli {

using Stub = v1::RunService::Stub;

constexpr size_t PageSize = 10000;
constexpr std::chrono::milliseconds ReconnectPause(250);
constexpr std::chrono::minutes ReconnectTime(2);

static std::optional<uint64_t> numberOf(StringRef Run) {
  uint64_t Number = 0;
  if (runNumber(Run).getAsInteger(10, Number))
    return std::nullopt;
  return Number;
}

bool namesRun(StringRef Text) {
  return Text.equals_insensitive("latest") || numberOf(Text);
}

std::string globOver(StringRef Text) {
  // Reports shorten a long path in this way.
  Text.consume_front("...");
  if (Text.find_first_of("*?") != StringRef::npos)
    return toText(Text);
  std::string Glob = "*";
  for (const char C : toText(Text))
    Glob +=
        StringRef("[]{}\\").contains(C) ? std::string{'\\', C} : std::string{C};
  return Glob + "*";
}

Expected<Client> Client::connect(const ConnectionOptions &Options,
                                 std::stop_token Stop) {
  ASSIGN_OR_RETURN(auto Channel, regbench::connect(Options));
  return Client(std::move(Channel), std::move(Stop));
}

/// Only for its type: the stub that a method belongs to.
template <typename Owner, typename Signature> Owner ownerOf(Signature Owner::*);

template <typename Response, typename Method, typename Request>
Expected<Response> Client::call(Method Call, const Request &Message) {
  grpc::ClientContext Context;
  const std::stop_callback Cancel(Stop, [&] { Context.TryCancel(); });
  decltype(ownerOf(Call)) Service(Channel);
  Response Answer;
  RETURN_IF_ERROR(toError((Service.*Call)(&Context, Message, &Answer)));
  return Answer;
}

template <typename Item, typename Response, typename Method, typename Request>
Expected<Repeated<Item>> Client::list(Method Call, Request Message,
                                      Repeated<Item> *(Response::*Items)(),
                                      size_t Most) {
  Repeated<Item> All;
  Message.set_page_size(std::min(Most, PageSize));
  do {
    ASSIGN_OR_RETURN(Response Page, call<Response>(Call, Message));
    for (Item &Entry : *(Page.*Items)())
      All.Add(std::move(Entry));
    Message.set_page_token(Page.next_page_token());
  } while (!Message.page_token().empty() && size_t(All.size()) < Most);
  return All;
}

Error Client::upload(const Draft &What) {
  for (const std::string &Blob : What.Blobs)
    RETURN_IF_ERROR(uploadBlob(Channel, Blob).takeError());
  return Error::success();
}

Expected<v1::Run> Client::submit(const Draft &What) {
  RETURN_IF_ERROR(upload(What));
  v1::SubmitRunRequest Request;
  Request.set_series(What.Series);
  *Request.mutable_submission() = What.Submission;
  ASSIGN_OR_RETURN(const auto Answer,
                   call<v1::SubmitRunResponse>(&Stub::SubmitRun, Request));
  return Answer.run();
}

Expected<v1::Run> Client::findRun(StringRef Given) {
  if (const std::optional<uint64_t> Number = numberOf(Given)) {
    v1::GetRunRequest Request;
    Request.set_name("runs/" + utostr(*Number));
    ASSIGN_OR_RETURN(const auto Answer,
                     call<v1::GetRunResponse>(&Stub::GetRun, Request));
    return Answer.run();
  }
  if (!Given.empty() && !namesRun(Given))
    return inputError("'" + Given +
                      "' is not a run; give a number from `regbench status`, "
                      "or `latest`");
  ASSIGN_OR_RETURN(const auto Newest, newestRuns(1));
  if (Newest.empty())
    return inputError("there are no runs yet; start one with `regbench run`");
  return Newest.front();
}

Expected<std::vector<v1::Run>> Client::newestRuns(size_t Most) {
  ASSIGN_OR_RETURN(const auto Runs,
                   list(&Stub::ListRuns, v1::ListRunsRequest(),
                        &v1::ListRunsResponse::mutable_runs, Most));
  return std::vector(Runs.begin(),
                     Runs.begin() + std::min<size_t>(Most, Runs.size()));
}

Expected<v1::Run> Client::cancel(const std::string &Run) {
  v1::CancelRunRequest Request;
  Request.set_name(Run);
  ASSIGN_OR_RETURN(const auto Answer,
                   call<v1::CancelRunResponse>(&Stub::CancelRun, Request));
  return Answer.run();
}

Expected<v1::Run> Client::watch(const std::string &Run,
                                function_ref<void(const v1::Run &)> OnChange) {
  v1::WatchRunRequest Request;
  Request.set_name(Run);
  Stub Runs(Channel);
  for (auto Away = std::chrono::milliseconds(0);; Away += ReconnectPause) {
    grpc::ClientContext Context;
    const std::stop_callback Cancel(Stop, [&] { Context.TryCancel(); });
    const auto Reader = Runs.WatchRun(&Context, Request);
    v1::Run Latest;
    for (v1::WatchRunResponse Update; Reader->Read(&Update);) {
      Latest = Update.run();
      Away = {};
      OnChange(Latest);
    }
    const grpc::Status Status = Reader->Finish();
    if (hasEnded(Latest))
      return Latest;
    if (Stop.stop_requested() || Away > ReconnectTime)
      return failure("lost touch with " + Run + " (" + Status.error_message() +
                     "); check that the coordinator is running");
    if (!is_contained({grpc::UNAVAILABLE, grpc::CANCELLED},
                      Status.error_code()))
      RETURN_IF_ERROR(toError(Status));
    std::this_thread::sleep_for(ReconnectPause);
  }
}

Expected<v1::Report> Client::report(const std::string &Run) {
  v1::GetReportRequest Request;
  Request.set_name(Run);
  ASSIGN_OR_RETURN(auto Answer,
                   call<v1::GetReportResponse>(&Stub::GetReport, Request));
  return std::move(*Answer.mutable_report());
}

Expected<Repeated<v1::Diff>> Client::diffs(v1::ListDiffsRequest Request) {
  return list(&Stub::ListDiffs, std::move(Request),
              &v1::ListDiffsResponse::mutable_diffs);
}

Expected<Repeated<v1::Omission>> Client::omissions(const std::string &Run) {
  v1::ListOmissionsRequest Request;
  Request.set_parent(Run);
  return list(&Stub::ListOmissions, Request,
              &v1::ListOmissionsResponse::mutable_omissions);
}

Expected<v1::Explanation>
Client::explain(const v1::ExplainPassRequest &Request) {
  ASSIGN_OR_RETURN(const auto Answer,
                   call<v1::ExplainPassResponse>(&Stub::ExplainPass, Request));
  return Answer.explanation();
}

Expected<v1::FileSet> Client::reproduce(const std::string &Run,
                                        const std::string &Case) {
  v1::ReproduceCaseRequest Request;
  Request.set_name(Run);
  Request.set_case_name(Case);
  ASSIGN_OR_RETURN(const auto Answer, call<v1::ReproduceCaseResponse>(
                                          &Stub::ReproduceCase, Request));
  ASSIGN_OR_RETURN(std::string Frame, downloadBlob(Channel, Answer.digest()));
  v1::FileSet Files;
  RETURN_IF_ERROR(unpack(Frame, Files));
  return Files;
}

Expected<Repeated<v1::Explanation>>
Client::listExplanations(const std::string &Run) {
  v1::ListExplanationsRequest Request;
  Request.set_parent(Run);
  ASSIGN_OR_RETURN(auto Answer, call<v1::ListExplanationsResponse>(
                                    &Stub::ListExplanations, Request));
  return std::move(*Answer.mutable_explanations());
}

Expected<v1::Reduction>
Client::startReduction(const v1::StartReductionRequest &Request) {
  ASSIGN_OR_RETURN(const auto Answer, call<v1::StartReductionResponse>(
                                          &Stub::StartReduction, Request));
  return Answer.reduction();
}

Error Client::followReduction(v1::Reduction &Latest,
                              function_ref<Error()> OnUpdate) {
  v1::GetReductionRequest Request;
  Request.set_name(Latest.name());
  RETURN_IF_ERROR(OnUpdate());
  while (Latest.state() == v1::REDUCTION_STATE_QUEUED ||
         Latest.state() == v1::REDUCTION_STATE_RUNNING) {
    sleepFor(std::chrono::milliseconds(100), Stop);
    ASSIGN_OR_RETURN(auto Answer, call<v1::GetReductionResponse>(
                                      &Stub::GetReduction, Request));
    Latest.Swap(Answer.mutable_reduction());
    RETURN_IF_ERROR(OnUpdate());
  }
  return Error::success();
}

Expected<v1::Run> Client::retry(const std::string &Run) {
  v1::RetryRunRequest Request;
  Request.set_name(Run);
  ASSIGN_OR_RETURN(const auto Answer,
                   call<v1::RetryRunResponse>(&Stub::RetryRun, Request));
  return Answer.run();
}

Error Client::registerSuite(const Draft &What) {
  RETURN_IF_ERROR(upload(What));
  v1::RegisterSuiteRequest Request;
  *Request.mutable_suite() = What.Submission.suites(0);
  return call<v1::RegisterSuiteResponse>(&Stub::RegisterSuite, Request)
      .takeError();
}

Expected<v1::Queue> Client::queue() {
  ASSIGN_OR_RETURN(const auto Answer,
                   call<v1::GetQueueResponse>(&v1::FleetService::Stub::GetQueue,
                                              v1::GetQueueRequest()));
  return Answer.queue();
}

Expected<Repeated<v1::Worker>> Client::workers() {
  return list(&v1::FleetService::Stub::ListWorkers, v1::ListWorkersRequest(),
              &v1::ListWorkersResponse::mutable_workers);
}

Expected<Repeated<v1::Step>> Client::steps(size_t Most) {
  return list(&v1::HistoryService::Stub::ListSteps, v1::ListStepsRequest(),
              &v1::ListStepsResponse::mutable_steps, Most);
}

Expected<Repeated<v1::HistoryPoint>> Client::history(const std::string &Target,
                                                     const std::string &Pass) {
  v1::ListHistoryRequest Request;
  Request.set_target(Target);
  Request.set_pass(Pass);
  return list(&v1::HistoryService::Stub::ListHistory, Request,
              &v1::ListHistoryResponse::mutable_points);
}

} // namespace regbench::cli
