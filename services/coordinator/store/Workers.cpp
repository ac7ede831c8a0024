#include "services/coordinator/store/Workers.h"

#include "services/coordinator/store/Sql.h"

using namespace llvm;
using namespace regbench::sql;

namespace regbench {

static constexpr File WorkerSql = {
#include "services/coordinator/store/Workers.sql.inc"
};

Error recordWorker(Session &Db, StringRef Worker,
                   ArrayRef<std::string> Environments) {
  return execute(Db, WorkerSql["record_worker"],
                 {Worker, Value::fromRange(Environments)});
}

Error markWorkerDisconnected(Session &Db, StringRef Worker) {
  return execute(Db, WorkerSql["mark_worker_disconnected"], {Worker});
}

Expected<std::vector<Keyed<v1::Worker>>>
selectWorkers(Session &Db, int64_t AfterKey, int Limit) {
  return selectAll(
      Db, WorkerSql["select_workers"], {AfterKey, Limit}, [](Row &Fields) {
        v1::Worker Worker;
        Worker.set_name(Fields.get<std::string>("name"));
        Worker.set_leased_tasks(Fields.get<int64_t>("leased_tasks"));
        *Worker.mutable_start_time() =
            Fields.get<google::protobuf::Timestamp>("start_time");
        for (const std::string &Id :
             Fields.get<std::vector<std::string>>("runs"))
          Worker.add_runs("runs/" + Id);
        return Keyed{Fields.get<int64_t>("id"), Worker};
      });
}

Error dropOldWorkers(Session &Db) {
  return execute(Db, WorkerSql["drop_old_workers"]);
}

Expected<v1::Queue> measureQueue(Session &Db) {
  return selectValue(Db, WorkerSql["measure_queue"], {}, [](Row &Fields) {
    v1::Queue Queue;
    Queue.set_unfinished_runs(Fields.get<int64_t>("unfinished_runs"));
    Queue.set_queued_tasks(Fields.get<int64_t>("queued_tasks"));
    Queue.set_leased_tasks(Fields.get<int64_t>("leased_tasks"));
    Queue.set_stranded_tasks(Fields.get<int64_t>("stranded_tasks"));
    Queue.set_workers(Fields.get<int64_t>("workers"));
    Queue.set_busy_workers(Fields.get<int64_t>("busy_workers"));
    Queue.mutable_longest_wait()->set_seconds(
        Fields.getOptional<int64_t>("longest_wait").value_or(0));
    Queue.mutable_queued_work()->set_seconds(
        Fields.getOptional<int64_t>("queued_seconds").value_or(0));
    return Queue;
  });
}

} // namespace regbench
