// The paged lists of one run.

#ifndef REGBENCH_SERVICES_COORDINATOR_API_LISTING_H
#define REGBENCH_SERVICES_COORDINATOR_API_LISTING_H

#include "services/coordinator/store/Database.h"

#include "regbench/v1/run_service.pb.h"
#include "services/coordinator/api/RecentPlan.h"

namespace regbench {

llvm::Error listPasses(Session &Db, const v1::ListPassesRequest &Request,
                       v1::ListPassesResponse &Response);
llvm::Error listCases(Session &Db, RecentPlan &Plans,
                      const v1::ListCasesRequest &Request,
                      v1::ListCasesResponse &Response);
llvm::Error listDiffs(Session &Db, const v1::ListDiffsRequest &Request,
                      v1::ListDiffsResponse &Response);
llvm::Error listOmissions(Session &Db, const v1::ListOmissionsRequest &Request,
                          v1::ListOmissionsResponse &Response);

/// A request's target as LLVM spells it. It may be empty.
llvm::Expected<std::string> targetFilter(llvm::StringRef Given);

/// The report with every diff that \p Wanted asks for.
llvm::Expected<v1::Report> reportWithDiffs(Session &Db, int64_t Run,
                                           v1::ListDiffsRequest Wanted);

} // namespace regbench

#endif
