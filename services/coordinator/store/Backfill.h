// Fills the columns that a migration cannot derive from packed messages.

#ifndef REGBENCH_SERVICES_COORDINATOR_STORE_BACKFILL_H
#define REGBENCH_SERVICES_COORDINATOR_STORE_BACKFILL_H

#include "services/coordinator/store/Database.h"

namespace regbench {

/// Fills runs.is_pushed and reports.answer, newest first, until none is NULL or
/// \p Stop is requested.
llvm::Error backfillRuns(Database &Db, const std::stop_token &Stop);

} // namespace regbench

#endif
