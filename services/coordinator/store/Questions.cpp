#include "services/coordinator/store/Questions.h"

#include "services/coordinator/store/Sql.h"

using namespace llvm;
using namespace regbench::sql;

namespace regbench {

static constexpr File QuestionSql = {
#include "services/coordinator/store/Questions.sql.inc"
};

Error setRequestKey(Session &Db, TaskId Id, StringRef Key) {
  return execute(Db, QuestionSql["set_request_key"], {Id, Key});
}

Expected<std::optional<TaskId>> findRequest(Session &Db, RunId Run,
                                            StringRef Key) {
  return selectOne(Db, QuestionSql["find_request"], {Run, Key},
                   readColumn<TaskId>("id"));
}

Expected<std::vector<v1::Explanation>> selectExplanations(Session &Db,
                                                          RunId Run) {
  return selectAll(Db, QuestionSql["select_explanations"], {Run},
                   [](Row &Fields) -> v1::Explanation {
                     return Fields.get<v1::TaskResult>("result").explanation();
                   });
}

static v1::Reduction decodeReduction(Row &Fields) {
  const auto Result = Fields.getOptional<v1::TaskResult>("result");
  if (Result && Result->has_reduction())
    return Result->reduction();
  auto Latest =
      Fields.getOptional<v1::Reduction>("checkpoint").value_or(v1::Reduction());
  const auto State = Fields.get<std::string>("state");
  Latest.set_state(Result              ? v1::REDUCTION_STATE_FAILED
                   : State == "queued" ? v1::REDUCTION_STATE_QUEUED
                   : State == "leased" ? v1::REDUCTION_STATE_RUNNING
                                       : v1::REDUCTION_STATE_STOPPED);
  Latest.set_message(Result              ? Result->failure().message()
                     : State == "closed" ? "it has no worker"
                                         : "");
  return Latest;
}

Expected<v1::Reduction> readReduction(Session &Db, RunId Run, TaskId Id) {
  const std::string Name = runName(Run) + "/reductions/" + std::to_string(Id);
  ASSIGN_OR_RETURN(auto Stored, selectOne(Db, QuestionSql["read_reduction"],
                                          {Run, Id}, decodeReduction));
  if (!Stored)
    return createNotFoundError("there is no " + Name + "; start it again");
  Stored->set_name(Name);
  return std::move(*Stored);
}

Error writeCheckpoint(Session &Db, const v1::Lease &Lease,
                      const v1::Reduction &Checkpoint) {
  return execute(
      Db, QuestionSql["write_checkpoint"],
      {Lease.task_id(), Lease.generation(), Value::fromMessage(Checkpoint)});
}

Error moveCheckpoint(Session &Db, TaskId Earlier, TaskId Id,
                     const v1::Reduction &Checkpoint) {
  return execute(Db, QuestionSql["move_checkpoint"],
                 {Earlier, Id, Value::fromMessage(Checkpoint)});
}

Expected<int64_t> countOpenReductions(Session &Db, RunId Run) {
  return selectValue(Db, QuestionSql["count_open_reductions"], {Run},
                     readColumn<int64_t>("count"));
}

Error closeStrandedReductions(Session &Db) {
  return execute(Db, QuestionSql["close_stranded_reductions"]);
}

} // namespace regbench
