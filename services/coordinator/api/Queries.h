// Read methods that gRPC and HTTP share. The caller has authorized the call.

#ifndef REGBENCH_SERVICES_COORDINATOR_API_QUERIES_H
#define REGBENCH_SERVICES_COORDINATOR_API_QUERIES_H

#include "regbench/v1/fleet_service.pb.h"
#include "regbench/v1/history_service.pb.h"
#include "services/coordinator/api/Gate.h"
#include "services/render/Summary.h"

namespace regbench {

llvm::Expected<v1::Run> getRun(Backend &Shared, llvm::StringRef Name);

/// Whether the run exists and --public-read may show it.
llvm::Expected<bool> isRunPublic(Backend &Shared, llvm::StringRef Name);

llvm::Error listRuns(Backend &Shared, bool OnlyPublic,
                     const v1::ListRunsRequest &Request,
                     v1::ListRunsResponse &Response);

llvm::Expected<v1::Report> getReport(Session &Db, llvm::StringRef Name);

/// The flags with which a command reaches this coordinator.
std::vector<std::string> getLocationFlags(const Backend &Shared);

/// Summarizes the latest report of \p Run.
llvm::Expected<cli::Summary> summarizeRun(Backend &Shared, const v1::Run &Run);
llvm::Expected<v1::Summary> getSummary(Backend &Shared, llvm::StringRef Name);

llvm::Error listHistory(Session &Db, const v1::ListHistoryRequest &Request,
                        v1::ListHistoryResponse &Response);
llvm::Error listSteps(Session &Db, const v1::ListStepsRequest &Request,
                      v1::ListStepsResponse &Response);
llvm::Error listSeries(Backend &Shared, v1::ListSeriesResponse &Response);
llvm::Error listWorkers(Session &Db, const v1::ListWorkersRequest &Request,
                        v1::ListWorkersResponse &Response);

} // namespace regbench

#endif
