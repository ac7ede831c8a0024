// Carries out each kind of task on a bench.

#ifndef REGBENCH_WORKERS_AGENT_TASKS_H
#define REGBENCH_WORKERS_AGENT_TASKS_H

#include "workers/agent/Bench.h"

namespace regbench {

llvm::Expected<v1::Plan> prepare(Bench &Place, const std::stop_token &Stop);

llvm::Expected<v1::ResultBatch> measure(Bench &Place, const v1::Task &Task,
                                        const std::stop_token &Stop);

llvm::Expected<v1::NativeTiming> confirm(Bench &Place, const v1::Task &Task,
                                         const BuildProgress &Progress,
                                         const std::stop_token &Stop);

llvm::Expected<v1::Explanation> explain(Bench &Place, const v1::Task &Task,
                                        const std::stop_token &Stop);

llvm::Expected<v1::FileSet> reproduce(Bench &Place, const v1::Task &Task,
                                      const std::stop_token &Stop);

llvm::Expected<v1::Reduction> reduce(Bench &Workbench, const v1::Task &Task,
                                     const BuildProgress &Progress,
                                     const std::stop_token &Stop);

} // namespace regbench

#endif
