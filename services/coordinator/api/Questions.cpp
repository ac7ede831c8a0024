#include "services/coordinator/api/Questions.h"

#include "services/coordinator/runs/SubmissionChecks.h"
#include "services/coordinator/store/Blobs.h"
#include "services/coordinator/store/Questions.h"
#include "services/coordinator/store/Results.h"
#include "support/Bytes.h"

#include "llvm/ADT/ScopeExit.h"

using namespace llvm;
using namespace std::chrono;

namespace regbench {

static constexpr minutes MaxWaitForWorker(2);
static constexpr size_t MaxQuestionNameBytes = 2000;

/// The case that has the name \p Name. Or else the first case of the only file
/// whose path, or a name of whose cases, ends in it, as reports shorten them.
static const v1::Case *findCase(const v1::CaseList &List, StringRef Name) {
  const auto Exact = find_if(
      List.cases(), [&](const v1::Case &Case) { return Case.name() == Name; });
  if (Exact != List.cases().end())
    return &*Exact;
  const std::string Suffix =
      Name.consume_front("...") ? Name.str() : "/" + Name.str();
  const v1::Case *Found = nullptr;
  for (const v1::Case &Case : List.cases()) {
    if (!Case.name().ends_with(Suffix) &&
        !("/" + Case.file()).ends_with(Suffix))
      continue;
    if (Found && Found->file() != Case.file())
      return nullptr;
    Found = Found ? Found : &Case;
  }
  return Found;
}

Expected<QueuedTask> createCaseTask(Backend &Shared, const RunRecord &Run,
                                    StringRef CaseName, const v1::Task &Work) {
  RETURN_IF_ERROR(checkLine("the case's name", CaseName, MaxQuestionNameBytes));
  ASSIGN_OR_RETURN(const auto Plan, Shared.Plans.of(Shared.Db, Run.Source));
  const v1::Case *Case = findCase(Plan->case_list(), CaseName);
  if (!Case)
    return apiError(grpc::NOT_FOUND,
                    runName(Run.Id) + " has no case '" + CaseName +
                        "'; give a name from its report or diffs");
  QueuedTask Task = taskOf(*Plan);
  *Task.Spec.add_cases() = *Case;
  Task.Spec.MergeFrom(Work);
  Task.Urgency = Priority::Interactive;
  return Task;
}

/// Queues \p Work on one case ahead of everything else, and gives its result.
/// An explanation is stored, and answers each equal request.
static Expected<v1::TaskResult> ask(const Call &Admitted, StringRef RunName,
                                    StringRef CaseName, const v1::Task &Work) {
  Database &Db = Admitted.Shared.Db;
  ASSIGN_OR_RETURN(const RunRecord Run, readWholeRun(Db, RunName));
  ASSIGN_OR_RETURN(const QueuedTask Task,
                   createCaseTask(Admitted.Shared, Run, CaseName, Work));
  const std::string Key =
      digestOfParts({Task.Spec.cases(0).name(), Work.SerializeAsString()});
  ASSIGN_OR_RETURN(const auto Earlier, findRequest(Db, Run.Id, Key));
  std::optional<v1::TaskResult> Result;
  if (Earlier)
    RETURN_IF_ERROR(readResult(Db, *Earlier).moveInto(Result));
  if (Result)
    return std::move(*Result);

  ASSIGN_OR_RETURN(const TaskId Queued, enqueue(Db, Run.Id, Task));
  scope_exit Withdraw([&] { consumeError(deleteTask(Db, Queued)); });

  const auto Deadline = steady_clock::now() + MaxWaitForWorker;
  RETURN_IF_ERROR(
      Admitted.waitUntil(Admitted.Shared.RunsChanged, [&]() -> Expected<bool> {
        ASSIGN_OR_RETURN(Result, readResult(Db, Queued));
        if (Result || steady_clock::now() < Deadline)
          return Result.has_value();
        ASSIGN_OR_RETURN(const bool Waiting, isTaskQueued(Db, Queued));
        if (!Waiting)
          return false;
        return apiError(
            grpc::FAILED_PRECONDITION,
            "no worker like the one that measured " + RunName +
                " is free; start one, or submit the run again with --no-skip");
      }));
  if (Result->has_failure())
    return apiError(Result->failure().permanent() ? grpc::FAILED_PRECONDITION
                                                  : grpc::ABORTED,
                    Result->failure().message());
  if (Result->has_explanation()) {
    RETURN_IF_ERROR(setRequestKey(Db, Queued, Key));
    Withdraw.release();
  }
  return std::move(*Result);
}

Error listExplanations(Session &Db, const v1::ListExplanationsRequest &Request,
                       v1::ListExplanationsResponse &Response) {
  constexpr size_t MaxResponseBytes = 3 << 20;
  ASSIGN_OR_RETURN(const RunId Id, parseRunName(Request.parent()));
  RETURN_IF_ERROR(readRun(Db, Id).takeError());
  ASSIGN_OR_RETURN(auto Stored, selectExplanations(Db, Id));
  size_t ByteCount = 0;
  for (v1::Explanation &Each : Stored)
    if ((Request.target().empty() || Request.target() == Each.target()) &&
        (Request.pass().empty() || Request.pass() == Each.pass()) &&
        (ByteCount += Each.ByteSizeLong()) <= MaxResponseBytes)
      Response.add_explanations()->Swap(&Each);
  return Error::success();
}

Error explainPass(const Call &Admitted, const v1::ExplainPassRequest &Request,
                  v1::ExplainPassResponse &Response) {
  RETURN_IF_ERROR(
      checkLine("the pass's name", Request.pass(), MaxQuestionNameBytes));
  if (Request.pass().empty())
    return inputError("name a pass from the run's report");
  v1::Task Work;
  Work.mutable_explain()->set_pass(Request.pass());
  ASSIGN_OR_RETURN(v1::TaskResult Result,
                   ask(Admitted, Request.name(), Request.case_name(), Work));
  Response.mutable_explanation()->Swap(Result.mutable_explanation());
  return Error::success();
}

Error reproduceCase(const Call &Admitted,
                    const v1::ReproduceCaseRequest &Request,
                    v1::ReproduceCaseResponse &Response) {
  v1::Task Work;
  Work.mutable_reproduce();
  ASSIGN_OR_RETURN(const v1::TaskResult Result,
                   ask(Admitted, Request.name(), Request.case_name(), Work));
  const auto Read = [&](BlobChunk &Chunk) -> Expected<bool> {
    Chunk = {pack(Result.reproduction()), /*IsEvictable=*/true};
    return false;
  };
  return writeBlob(Admitted.Shared.Db, Read)
      .moveInto(*Response.mutable_digest());
}

} // namespace regbench
