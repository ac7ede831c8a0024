#include "services/coordinator/store/Builds.h"

#include "services/coordinator/store/Sql.h"

using namespace llvm;

namespace regbench {

using namespace sql;

static constexpr File BuildSql = {
#include "services/coordinator/store/Builds.sql.inc"
};

Expected<int64_t> countWorkers(Session &Db,
                               ArrayRef<std::string> Environments) {
  return selectValue(Db, BuildSql["count_workers"],
                     {Value::fromRange(Environments)},
                     readColumn<int64_t>("worker_count"));
}

Expected<std::optional<TaskRecord>> findPreparation(Transaction &Tx,
                                                    RunId Run) {
  ASSIGN_OR_RETURN(const auto Id, selectOne(Tx, BuildSql["find_preparation"],
                                            {Run}, readColumn<TaskId>("id")));
  if (!Id)
    return std::nullopt;
  return readTask(Tx, *Id);
}

Error suspendPreparation(Transaction &Tx, const TaskRecord &Preparation,
                         const v1::BuildRequest &Request) {
  return execute(Tx, BuildSql["suspend_preparation"],
                 {Preparation.Id, Value::fromMessage(Preparation.Spec),
                  Request.environment_digest(), Request.activity(),
                  Request.action_count()});
}

Error advancePreparation(Transaction &Tx, const TaskRecord &Preparation,
                         uint32_t ActionCount) {
  return execute(
      Tx, BuildSql["advance_preparation"],
      {Preparation.Id, Value::fromMessage(Preparation.Spec), ActionCount});
}

Error closeBuildTasks(Transaction &Tx, RunId Run) {
  return execute(Tx, BuildSql["close_build_tasks"], {Run});
}

Error recordBaseline(Transaction &Tx, const v1::BaselineInfo &Info) {
  return execute(Tx, BuildSql["record_baseline"],
                 {Info.commit(), Info.assertions(), Value::fromMessage(Info)});
}

Expected<std::vector<v1::BaselineInfo>> findRecentBaselines(Session &Db,
                                                            int MaxCount) {
  return selectAll(Db, BuildSql["find_recent_baselines"], {MaxCount},
                   readColumn<v1::BaselineInfo>("info"));
}

} // namespace regbench
