// Splits cases into measuring tasks.

#ifndef REGBENCH_SERVICES_COORDINATOR_RUNS_BATCHING_H
#define REGBENCH_SERVICES_COORDINATOR_RUNS_BATCHING_H

#include "services/coordinator/store/Tasks.h"

namespace regbench {

/// Estimated milliseconds to measure both sides of \p Case under \p Layouts.
int64_t costOf(const v1::Case &Case, size_t Layouts);

/// Tasks that measure the \p Cases of \p Plan, in the order to start them. Each
/// holds neighbouring cases of one target.
std::vector<QueuedTask> makeBatches(const v1::Plan &Plan,
                                    llvm::ArrayRef<uint32_t> Cases,
                                    llvm::ArrayRef<uint32_t> Layouts);

/// Tasks for repeats, given the cases of each layout. Each task has one layout,
/// since a worker links and warms up two compilers for each.
std::vector<QueuedTask> makeRepeatBatches(
    const v1::Plan &Plan,
    const std::map<uint32_t, std::vector<uint32_t>> &CasesByLayout);

/// The tasks that measure all of \p Plan, starting with its sample. Those have
/// Priority::Sample if the rest is long enough to be worth an early report.
std::vector<QueuedTask> firstBatches(const v1::Plan &Plan, uint32_t Layouts);

/// The work of a measuring task as several smaller ones.
std::vector<QueuedTask> splitBatch(const QueuedTask &Task);

int64_t totalMillis(llvm::ArrayRef<QueuedTask> Tasks);

} // namespace regbench

#endif
