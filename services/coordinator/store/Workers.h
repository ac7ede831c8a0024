// The workers that have called, and the work that waits for them.

#ifndef REGBENCH_SERVICES_COORDINATOR_STORE_WORKERS_H
#define REGBENCH_SERVICES_COORDINATOR_STORE_WORKERS_H

#include "regbench/v1/fleet_service.pb.h"
#include "services/coordinator/store/Database.h"

namespace regbench {

/// Counts \p Worker as live for the next 15 seconds.
llvm::Error recordWorker(Session &Db, llvm::StringRef Worker,
                         llvm::ArrayRef<std::string> Environments);

/// Counts \p Worker as live only while it holds a lease, until recordWorker.
llvm::Error markWorkerDisconnected(Session &Db, llvm::StringRef Worker);

/// At most \p Limit live workers whose keys follow \p AfterKey.
llvm::Expected<std::vector<Keyed<v1::Worker>>>
selectWorkers(Session &Db, int64_t AfterKey, int Limit);

llvm::Error dropOldWorkers(Session &Db);

llvm::Expected<v1::Queue> measureQueue(Session &Db);

} // namespace regbench

#endif
