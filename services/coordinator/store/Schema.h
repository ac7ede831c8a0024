// The schema and its migrations.

#ifndef REGBENCH_SERVICES_COORDINATOR_STORE_SCHEMA_H
#define REGBENCH_SERVICES_COORDINATOR_STORE_SCHEMA_H

#include "services/coordinator/store/Database.h"

namespace regbench {

/// Applies the migrations that the database lacks.
llvm::Error migrate(Transaction &Tx);

} // namespace regbench

#endif
