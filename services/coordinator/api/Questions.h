// Calls that have a worker run one case again, and wait for it.

#ifndef REGBENCH_SERVICES_COORDINATOR_API_QUESTIONS_H
#define REGBENCH_SERVICES_COORDINATOR_API_QUESTIONS_H

#include "services/coordinator/api/Gate.h"

#include "regbench/v1/run_service.pb.h"
#include "services/coordinator/store/Tasks.h"

namespace regbench {

/// An urgent task with \p Work on the case of \p Run that \p CaseName stands
/// for.
llvm::Expected<QueuedTask> createCaseTask(Backend &Shared, const RunRecord &Run,
                                          llvm::StringRef CaseName,
                                          const v1::Task &Work);

llvm::Error listExplanations(Session &Db,
                             const v1::ListExplanationsRequest &Request,
                             v1::ListExplanationsResponse &Response);

llvm::Error explainPass(const Call &Admitted,
                        const v1::ExplainPassRequest &Request,
                        v1::ExplainPassResponse &Response);
llvm::Error reproduceCase(const Call &Admitted,
                          const v1::ReproduceCaseRequest &Request,
                          v1::ReproduceCaseResponse &Response);

} // namespace regbench

#endif
