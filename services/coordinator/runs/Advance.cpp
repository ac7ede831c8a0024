#include "services/coordinator/runs/Advance.h"

#include "services/coordinator/ApiError.h"
#include "services/coordinator/analysis/Analysis.h"
#include "services/coordinator/runs/Batching.h"
#include "services/coordinator/runs/Reuse.h"
#include "services/coordinator/runs/Submit.h"
#include "services/coordinator/store/Results.h"

#include "llvm/ADT/STLExtras.h"

#include <spdlog/spdlog.h>

using namespace llvm;

namespace regbench {
namespace {

constexpr uint32_t NativeRounds = 10;
// The analysis needs only a few. This bounds a run whatever it asks.
constexpr int MaxRounds = 16;

/// One step of one run. It reads and analyses with no row locked, so that
/// results keep arriving, and then locks the run to write.
class Step {
public:
  Step(Transaction &Tx, RunRecord Run) : Tx(Tx), Run(std::move(Run)) {}

  Error take() {
    if (Run.At == Stage::Following)
      return leaveSource();
    if (Run.At != Stage::Planned &&
        (Run.At >= Stage::Succeeded || Run.Wakes == Run.WakesHandled))
      return Error::success();
    ASSIGN_OR_RETURN(Plan, readPlan(Tx, Run.Id));
    return Run.At == Stage::Planned ? start() : review();
  }

private:
  /// Makes the step's changes, unless the run has ended or restarted meanwhile.
  Error write(function_ref<Error()> Changes) {
    ASSIGN_OR_RETURN(const bool IsCurrent, markHandled(Tx, Run));
    return IsCurrent ? Changes() : Error::success();
  }

  /// Acts on the end of the run that this one follows.
  Error leaveSource() {
    RETURN_IF_ERROR(lockSubmissions(Tx));
    ASSIGN_OR_RETURN(const RunRecord Latest, readRun(Tx, Run.Id));
    ASSIGN_OR_RETURN(const RunRecord Source, readRun(Tx, Latest.Source));
    return write([&]() -> Error {
      if (Source.At < Stage::Succeeded)
        return Error::success();
      if (Source.At == Stage::Succeeded)
        return endRun(Tx, Run.Id, Stage::Succeeded);
      if (isSubmissionFault(Source.Failure.Code) &&
          contentKey(Source.Submission) == contentKey(Run.Submission) &&
          !contentKey(Run.Submission).empty())
        return endRun(Tx, Run.Id, Stage::Failed, Source.Failure);
      RETURN_IF_ERROR(resetRun(Tx, Run.Id));
      return startRun(Tx, Run.Id, Run.Submission);
    });
  }

  Error beginRound(Stage Next, const Twine &Activity,
                   ArrayRef<QueuedTask> Tasks) {
    return write([&]() -> Error {
      RETURN_IF_ERROR(regbench::beginRound(Tx, Run.Id, Next, Activity.str(),
                                           totalMillis(Tasks)));
      if (Run.Rounds == 0)
        RETURN_IF_ERROR(writeSkipped(Tx, Run.Id, Plan));
      return enqueue(Tx, Run.Id, Tasks).takeError();
    });
  }

  static std::string counted(size_t Cases) {
    return std::to_string(Cases) + (Cases == 1 ? " case" : " cases");
  }

  std::string whyNoCases() const {
    const auto &Skipped = Plan.case_list().skipped();
    return "there are no cases to run" +
           (Skipped.empty()
                ? ""
                : " (" + std::to_string(Skipped.size()) + " skipped, such as " +
                      Skipped[0].name() + ": " + Skipped[0].reason() + ")") +
           "; check --suite, --targets and --filter";
  }

  Error start() {
    if (Plan.case_list().cases().empty())
      return write([&] {
        return endRun(Tx, Run.Id, Stage::Failed,
                      {v1::ERROR_CODE_INVALID_SUBMISSION, whyNoCases()});
      });
    RETURN_IF_ERROR(lockSubmissions(Tx));
    ASSIGN_OR_RETURN(const auto Equal, findEqualPlan(Tx, Run.Id));
    if (Equal && !Run.Submission.no_skip())
      return write([&] { return followRun(Tx, Run.Id, *Equal); });
    return beginRound(Stage::Measuring,
                      "measuring " + counted(Plan.case_list().cases_size()),
                      firstBatches(Plan, Run.Submission.layouts()));
  }

  /// Reads one result at a time, from the tasks of up to priority \p Last.
  Expected<std::unique_ptr<Analysis>> analyse(Priority Last) {
    auto Results = Analysis::create(Run.Submission, Plan);
    ASSIGN_OR_RETURN(const std::vector<TaskId> Tasks,
                     findMeasurements(Tx, Run.Id, Last));
    for (const TaskId Task : Tasks) {
      ASSIGN_OR_RETURN(const auto Result, readResult(Tx, Task));
      if (Result && Result->has_batch())
        Results->add(Result->batch());
      else if (Result)
        Results->add(Result->timing());
    }
    return Results;
  }

  Error review() {
    // While tasks are open, only the end of the sample wakes a run.
    ASSIGN_OR_RETURN(const bool Early, hasOpenTasks(Tx, Run.Id));
    if (Early && Run.Rounds > 1)
      return write([] { return Error::success(); });
    ASSIGN_OR_RETURN(const auto Results,
                     analyse(Early ? Priority::Sample : Priority::Normal));
    if (!Early && Run.At == Stage::Measuring && Run.Rounds < MaxRounds)
      if (const FollowUp Next = Results->followUp(); !Next.empty())
        return Next.Repeats.empty() ? confirm(Next.NativeCases)
                                    : repeat(Next.Repeats);

    v1::Report Report = Results->report();
    Report.set_partial(Early);
    if (Early)
      Report.mutable_coverage()->set_sample(true);
    return write([&]() -> Error {
      RETURN_IF_ERROR(writeReport(Tx, Run.Id, std::move(Report)));
      return Early ? Error::success() : endRun(Tx, Run.Id, Stage::Succeeded);
    });
  }

  Error repeat(ArrayRef<Repeat> Repeats) {
    std::vector<QueuedTask> Tasks;
    size_t Cases = 0, ProgramCount = 0;
    std::map<uint32_t, std::vector<uint32_t>> CasesByLayout;
    for (const Repeat &Again : Repeats) {
      // Only a case that executes a program still lacks layout 0.
      if (is_contained(Again.Layouts, 0U)) {
        append_range(Tasks, makeBatches(Plan, Again.Cases, Again.Layouts));
        ProgramCount += Again.Cases.size();
        continue;
      }
      Cases += Again.Cases.size();
      for (const uint32_t Layout : Again.Layouts)
        append_range(CasesByLayout[Layout], Again.Cases);
    }
    append_range(Tasks, makeRepeatBatches(Plan, CasesByLayout));
    if (Tasks.empty())
      return failure("the analysis asked to repeat no case");
    return beginRound(Stage::Measuring,
                      ProgramCount ? "executing the programs whose code differs"
                                   : "repeating " + counted(Cases) +
                                         " under other layouts",
                      Tasks);
  }

  Error confirm(ArrayRef<uint32_t> Cases) {
    QueuedTask Task = taskOf(Plan);
    Task.Spec.mutable_confirm()->set_rounds(NativeRounds);
    for (const uint32_t Index : Cases) {
      *Task.Spec.add_cases() = Plan.case_list().cases(Index);
      Task.Millis += costOf(Plan.case_list().cases(Index), NativeRounds);
    }
    return beginRound(Stage::Confirming,
                      "timing " + counted(Cases.size()) + " natively", Task);
  }

  Transaction &Tx;
  const RunRecord Run;
  v1::Plan Plan;
};

Error advance(Transaction &Tx, RunId Id) {
  ASSIGN_OR_RETURN(const bool Claimed, claimRun(Tx, Id));
  if (!Claimed)
    return Error::success();
  ASSIGN_OR_RETURN(RunRecord Run, readRun(Tx, Id));
  return Step(Tx, std::move(Run)).take();
}

} // namespace

Error restartStrandedRuns(Database &Db, std::chrono::milliseconds GracePeriod) {
  ASSIGN_OR_RETURN(const auto Candidates, findStrandedRuns(Db, GracePeriod));
  for (const RunId Id : Candidates)
    RETURN_IF_ERROR(Db.transact([&](Transaction &Tx) -> Error {
      ASSIGN_OR_RETURN(const bool Claimed, claimRun(Tx, Id));
      RETURN_IF_ERROR(lockRun(Tx, Id).takeError());
      ASSIGN_OR_RETURN(const auto Stranded,
                       findStrandedRuns(Tx, GracePeriod, Id));
      if (!Claimed || Stranded.empty())
        return Error::success();
      spdlog::warn("no worker has the environment of {}; preparing it again",
                   runName(Id));
      return restartRun(Tx, Id);
    }));
  return Error::success();
}

Error advanceDueRuns(Database &Db, Metrics &Meters) {
  ASSIGN_OR_RETURN(const std::vector<RunId> Due, findDueRuns(Db));
  for (const RunId Id : Due) {
    const auto Start = std::chrono::steady_clock::now();
    const auto [Code, Message] =
        classify(Db.transact([&](Transaction &Tx) { return advance(Tx, Id); }));
    Meters.timeStep(std::chrono::steady_clock::now() - Start);
    if (Code == grpc::UNAVAILABLE)
      return failure(Message);
    // Another try would fail in the same way, and hold up the other runs.
    // A run that has lost its plan meanwhile was cancelled or restarted.
    if (Code != grpc::OK && Code != grpc::FAILED_PRECONDITION)
      RETURN_IF_ERROR(Db.transact([&](Transaction &Tx) {
        return endRun(
            Tx, Id, Stage::Failed,
            {v1::ERROR_CODE_COORDINATOR_FAILED,
             "the coordinator cannot go on with the run: " + Message});
      }));
  }
  return Error::success();
}

} // namespace regbench
