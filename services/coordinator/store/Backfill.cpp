#include "services/coordinator/store/Backfill.h"

#include "services/coordinator/store/Results.h"
#include "services/coordinator/store/Sql.h"
#include "services/coordinator/store/Submissions.h"

using namespace llvm;
using namespace regbench::sql;

namespace regbench {

static constexpr File BackfillSql = {
#include "services/coordinator/store/Backfill.sql.inc"
};

/// The lock keeps the report from being replaced meanwhile.
static Error backfillRun(Transaction &Tx, RunId Id) {
  RETURN_IF_ERROR(lockRun(Tx, Id).takeError());
  ASSIGN_OR_RETURN(const RunRecord Run, readRun(Tx, Id));
  ASSIGN_OR_RETURN(const auto Report,
                   selectValue(Tx, BackfillSql["backfill_run"],
                               {Id, isPushed(Run.Submission)}, [](Row &Fields) {
                                 return Fields.getOptional<v1::Report>(
                                     "report");
                               }));
  return Report ? writeAnswer(Tx, Id, *Report) : Error::success();
}

Error backfillRuns(Database &Db, const std::stop_token &Stop) {
  while (!Stop.stop_requested()) {
    ASSIGN_OR_RETURN(const auto Id,
                     selectOne(Db, BackfillSql["find_run_to_backfill"], {},
                               readColumn<RunId>("id")));
    if (!Id)
      break;
    RETURN_IF_ERROR(
        Db.transact([&](Transaction &Tx) { return backfillRun(Tx, *Id); }));
  }
  return Error::success();
}

} // namespace regbench
