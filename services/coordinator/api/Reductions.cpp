#include "services/coordinator/api/Reductions.h"

#include "services/coordinator/ApiError.h"
#include "services/coordinator/api/Listing.h"
#include "services/coordinator/runs/SubmissionChecks.h"
#include "services/coordinator/store/Questions.h"
#include "services/coordinator/store/Results.h"
#include "support/Bytes.h"
#include "support/DiffKinds.h"

using namespace llvm;

namespace regbench {

constexpr uint32_t DefaultBudgetSeconds = 300, MaxBudgetSeconds = 3600;
constexpr int64_t MaxOpenReductions = 8;
constexpr size_t MaxPassBytes = 2000;

static Error setGoal(Session &Db, const RunRecord &Run,
                     const v1::StartReductionRequest &Request, v1::Task &Task) {
  v1::ReduceTask &Reduce = *Task.mutable_reduce();
  if (!Request.slower_pass().empty()) {
    Reduce.set_slower_pass(Request.slower_pass());
    return Error::success();
  }
  const std::string &CaseName = Task.cases(0).name();
  DiffQuery Query{.Run = Run.Source,
                  .CaseName = CaseName,
                  .WithTexts = false,
                  .Limit = 1,
                  .MaxBytes = 1};
  ASSIGN_OR_RETURN(const auto Diffs, selectDiffs(Db, Query));
  if (Diffs.empty())
    return inputError(CaseName +
                      " has no diff; to reduce a slowdown, name its pass");
  *Reduce.mutable_diff() = Diffs.front().Item;
  if (Request.first_pass().empty())
    return Error::success();
  if (describe(Reduce.diff().kind()).IsFailure)
    return inputError(
        CaseName +
        " fails on the head, so its code has no first differing pass");
  Reduce.mutable_diff()->set_first_pass(Request.first_pass());
  return Error::success();
}

Expected<v1::Reduction>
startReduction(Backend &Shared, const v1::StartReductionRequest &Request) {
  for (const std::string &Pass : {Request.slower_pass(), Request.first_pass()})
    RETURN_IF_ERROR(checkLine("the pass's name", Pass, MaxPassBytes));
  if (Request.budget_seconds() > MaxBudgetSeconds)
    return inputError("budget_seconds is over the limit of " +
                      Twine(MaxBudgetSeconds));
  ASSIGN_OR_RETURN(const RunRecord Run,
                   readWholeRun(Shared.Db, Request.parent()));
  ASSIGN_OR_RETURN(QueuedTask Task,
                   createCaseTask(Shared, Run, Request.case_name(), {}));
  RETURN_IF_ERROR(setGoal(Shared.Db, Run, Request, Task.Spec));
  v1::ReduceTask &Reduce = *Task.Spec.mutable_reduce();
  const std::string Key =
      digestOfParts({"reduce", Task.Spec.cases(0).name(), Reduce.slower_pass(),
                     Reduce.diff().first_pass()});
  Reduce.set_budget_seconds(Request.budget_seconds() ? Request.budget_seconds()
                                                     : DefaultBudgetSeconds);

  v1::Reduction Result;
  RETURN_IF_ERROR(Shared.Db.transact([&](Transaction &Tx) -> Error {
    RETURN_IF_ERROR(lockRun(Tx, Run.Id).takeError());
    ASSIGN_OR_RETURN(const auto Earlier, findRequest(Tx, Run.Id, Key));
    if (Earlier) {
      ASSIGN_OR_RETURN(Result, readReduction(Tx, Run.Id, *Earlier));
      if (Result.state() != v1::REDUCTION_STATE_STOPPED &&
          Result.state() != v1::REDUCTION_STATE_FAILED)
        return Error::success();
    }
    ASSIGN_OR_RETURN(const int64_t OpenCount, countOpenReductions(Tx, Run.Id));
    if (OpenCount >= MaxOpenReductions)
      return apiError(grpc::RESOURCE_EXHAUSTED,
                      Request.parent() + " has " + Twine(OpenCount) +
                          " unfinished reductions; wait for one to end");
    ASSIGN_OR_RETURN(const TaskId Id, enqueue(Tx, Run.Id, Task));
    RETURN_IF_ERROR(setRequestKey(Tx, Id, Key));
    if (Earlier)
      RETURN_IF_ERROR(moveCheckpoint(Tx, *Earlier, Id, Result));
    return readReduction(Tx, Run.Id, Id).moveInto(Result);
  }));
  return Result;
}

Expected<v1::Reduction> getReduction(Session &Db, StringRef Name) {
  const auto [RunName, Number] = Name.split("/reductions/");
  TaskId Id = 0;
  if (Number.getAsInteger(10, Id))
    return inputError("a reduction's name has the form runs/7/reductions/120");
  ASSIGN_OR_RETURN(const RunId Run, parseRunName(RunName));
  return readReduction(Db, Run, Id);
}

Error addLatestCheckpoint(Session &Db, const v1::Lease &Lease, v1::Task &Task) {
  ASSIGN_OR_RETURN(const RunId Run, parseRunName(Task.run()));
  return readReduction(Db, Run, Lease.task_id())
      .moveInto(*Task.mutable_reduce()->mutable_checkpoint());
}

} // namespace regbench
