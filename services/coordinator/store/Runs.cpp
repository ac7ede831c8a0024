#include "services/coordinator/store/Runs.h"

#include "services/coordinator/store/Sql.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace regbench::sql;

namespace regbench {

static constexpr File RunSql = {
#include "services/coordinator/store/Runs.sql.inc"
};

static constexpr StringLiteral StageNames[] = {
    "preparing",  "planned",   "following", "measuring",
    "confirming", "succeeded", "failed",    "cancelled"};

static StringRef getStageName(Stage At) {
  return StageNames[std::to_underlying(At)];
}

static Stage decodeStage(Row &Fields) {
  return Stage(find(StageNames, Fields.get<std::string>("stage")) - StageNames);
}

static v1::RunPhase decodePhase(Row &Fields, v1::RunState State) {
  if (State == v1::RUN_STATE_QUEUED)
    return v1::RUN_PHASE_QUEUED;
  if (State == v1::RUN_STATE_PREPARING)
    return v1::RUN_PHASE_BUILDING;
  if (decodeStage(Fields) == Stage::Confirming)
    return v1::RUN_PHASE_CONFIRMING;
  return Fields.get<int64_t>("rounds") > 1 ? v1::RUN_PHASE_REPEATING
                                           : v1::RUN_PHASE_MEASURING;
}

static v1::Progress decodeProgress(Row &Fields, v1::RunState State) {
  v1::Progress Progress;
  const auto Activity = Fields.get<std::string>("activity");
  Progress.set_activity(State == v1::RUN_STATE_QUEUED ? "waiting for a worker"
                        : Activity.empty()            ? "preparing"
                                                      : Activity);
  Progress.set_done(Fields.get<int64_t>("done"));
  Progress.set_total(Fields.get<int64_t>("total"));
  if (const int64_t UnitCount =
          Fields.getOptional<int64_t>("estimated_units").value_or(0)) {
    v1::BuildEstimate &Estimate = *Progress.mutable_build_estimate();
    Estimate.set_unit_count(UnitCount);
    Estimate.mutable_duration()->set_seconds(
        Fields.get<int64_t>("estimated_seconds"));
  }
  return Progress;
}

static v1::Run decodeRun(Row &Fields) {
  using google::protobuf::Timestamp;
  v1::Run Run;
  Run.set_name(runName(Fields.get<RunId>("id")));
  *Run.mutable_submission() = Fields.get<v1::Submission>("submission");
  Run.set_state(Fields.get<v1::RunState>("state"));
  Run.set_submitter(Fields.get<std::string>("submitter"));
  Run.set_error(Fields.get<std::string>("error"));
  Run.set_error_code(Fields.get<v1::ErrorCode>("error_code"));
  if (const auto Source = Fields.getOptional<RunId>("answered_by"))
    Run.set_answered_by(runName(*Source));
  *Run.mutable_create_time() = Fields.get<Timestamp>("create_time");
  Run.set_pruned(Fields.get<bool>("pruned"));
  Run.set_has_report(Fields.get<bool>("has_report"));
  if (auto Answer = Fields.getOptional<v1::RunAnswer>("answer"))
    *Run.mutable_answer() = std::move(*Answer);
  if (const auto Workers =
          Fields.getOptional<std::vector<std::string>>("workers"))
    Run.mutable_workers()->Assign(Workers->begin(), Workers->end());
  if (const auto Previous = Fields.getOptional<RunId>("previous_run"))
    Run.set_previous_run(runName(*Previous));
  if (const auto Next = Fields.getOptional<RunId>("next_run"))
    Run.set_next_run(runName(*Next));
  if (const auto EndTime = Fields.getOptional<Timestamp>("end_time")) {
    *Run.mutable_end_time() = *EndTime;
    return Run;
  }
  *Run.mutable_progress() = decodeProgress(Fields, Run.state());
  Run.set_phase(decodePhase(Fields, Run.state()));
  if (Run.phase() == v1::RUN_PHASE_REPEATING)
    Run.set_repeat_round(Fields.get<int64_t>("rounds") - 1);
  Run.set_queue_position(
      Fields.getOptional<int64_t>("queue_position").value_or(0));
  Run.set_wait_reason(Fields.get<v1::WaitReason>("wait_reason"));
  Run.set_retry_cause(
      Fields.getOptional<std::string>("last_failure").value_or(""));
  return Run;
}

static std::vector<Value> encodeFilter(const RunFilter &Filter, int Limit) {
  return {Filter.OldestId,
          Filter.NewestId,
          Limit,
          Filter.Branch,
          Filter.Submitter,
          Value::fromRange(Filter.States),
          Value::fromRange(Filter.Verdicts),
          Filter.OmitHistory,
          Filter.OnlyPushed,
          Value::fromRange(Filter.Remotes)};
}

template <typename T>
static Expected<T> requireRun(Expected<std::optional<T>> Run, RunId Id) {
  RETURN_IF_ERROR(Run.takeError());
  if (!*Run)
    return createNotFoundError("there is no " + runName(Id) +
                               "; list the runs to find its name");
  return std::move(**Run);
}

std::string runName(RunId Id) { return "runs/" + std::to_string(Id); }

Expected<RunId> parseRunName(StringRef Name) {
  RunId Id = 0;
  if (!Name.consume_front("runs/") || Name.getAsInteger(10, Id) || Id <= 0)
    return inputError("a run's name is \"runs/\" and a number, such as runs/1");
  return Id;
}

Expected<RunRecord> readRun(Session &Db, RunId Id) {
  const auto Decode = [&](Row &Fields) {
    return RunRecord{.Id = Id,
                     .At = decodeStage(Fields),
                     .Submission = Fields.get<v1::Submission>("submission"),
                     .Source = Fields.get<RunId>("source"),
                     .Wakes = Fields.get<int64_t>("wakes"),
                     .WakesHandled = Fields.get<int64_t>("wakes_handled"),
                     .Rounds = Fields.get<int64_t>("rounds"),
                     .Restarts = Fields.get<int64_t>("restarts"),
                     .Pruned = Fields.get<bool>("pruned"),
                     .Failure = {Fields.get<v1::ErrorCode>("error_code"),
                                 Fields.get<std::string>("error")}};
  };
  return requireRun(selectOne(Db, RunSql["read_run"], {Id}, Decode), Id);
}

Expected<RunRecord> readWholeRun(Session &Db, StringRef Name) {
  ASSIGN_OR_RETURN(const RunId Id, parseRunName(Name));
  ASSIGN_OR_RETURN(RunRecord Run, readRun(Db, Id));
  if (Run.Pruned)
    return createInvalidStateError(
        Name +
        " is past its retention and has only its report; submit it again");
  return Run;
}

Expected<v1::Run> describeRun(Session &Db, RunId Id) {
  return requireRun(selectOne(Db, RunSql["describe_runs"],
                              encodeFilter({.OldestId = Id, .NewestId = Id}, 1),
                              decodeRun),
                    Id);
}

Expected<std::vector<v1::Run>>
describeRuns(Session &Db, const RunFilter &Filter, int Limit) {
  return selectAll(Db, RunSql["describe_runs"], encodeFilter(Filter, Limit),
                   decodeRun);
}

Expected<bool> lockRun(Transaction &Tx, RunId Id) {
  return requireRun(
      selectOne(Tx, RunSql["lock_run"], {Id}, readColumn<bool>("unfinished")),
      Id);
}

Error endRun(Transaction &Tx, RunId Id, Stage End, const ErrorDetails &Reason) {
  RETURN_IF_ERROR(
      execute(Tx, RunSql["end_run"],
              {Id, getStageName(End), Reason.Message, Reason.Code}));
  return execute(Tx, RunSql["close_tasks_of_run"], {Id});
}

Error resetRun(Transaction &Tx, RunId Id) {
  return execute(Tx, RunSql["reset_run"], {Id});
}

Expected<std::vector<RunId>> findDueRuns(Session &Db) {
  return selectAll(Db, RunSql["find_due_runs"], {}, readColumn<RunId>("id"));
}

Expected<std::vector<RunId>>
findStrandedRuns(Session &Db, std::chrono::milliseconds GracePeriod,
                 std::optional<RunId> Only) {
  return selectAll(Db, RunSql["find_stranded_runs"],
                   {GracePeriod, Only.value_or(0)}, readColumn<RunId>("id"));
}

Expected<bool> claimRun(Transaction &Tx, RunId Id) {
  return hasRow(Tx, RunSql["claim_run"], {Id});
}

Expected<bool> markHandled(Transaction &Tx, const RunRecord &Run) {
  return hasRow(Tx, RunSql["mark_handled"], {Run.Id, Run.Wakes, Run.Restarts});
}

Error markPlanned(Transaction &Tx, RunId Id, StringRef PlanKey) {
  return execute(Tx, RunSql["mark_planned"], {Id, PlanKey});
}

Error forbidReuse(Transaction &Tx, RunId Id) {
  return execute(Tx, RunSql["forbid_reuse"], {Id});
}

Error beginRound(Transaction &Tx, RunId Id, Stage Next, StringRef Activity,
                 int64_t TotalMillis) {
  return execute(Tx, RunSql["begin_round"],
                 {Id, getStageName(Next), Activity, TotalMillis});
}

Error recordTaskClosed(Transaction &Tx, RunId Id, int64_t Millis,
                       Priority TaskPriority) {
  RETURN_IF_ERROR(execute(Tx, RunSql["add_progress"], {Id, Millis}));
  return execute(Tx, RunSql["wake_if_drained"],
                 {Id, std::to_underlying(TaskPriority)});
}

Expected<std::optional<RunId>> claimAnnouncement(Session &Db) {
  return selectOne(Db, RunSql["claim_announcement"], {},
                   readColumn<RunId>("id"));
}

Error markAnnounced(Session &Db, RunId Id) {
  return execute(Db, RunSql["mark_announced"], {Id});
}

Expected<bool> pruneRuns(Session &Db, unsigned Days) {
  return hasRow(Db, RunSql["prune_runs"], {Days});
}

} // namespace regbench
