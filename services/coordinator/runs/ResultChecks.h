// What a worker's result has to be before it is stored, and so trusted.

#ifndef REGBENCH_SERVICES_COORDINATOR_RUNS_RESULTCHECKS_H
#define REGBENCH_SERVICES_COORDINATOR_RUNS_RESULTCHECKS_H

#include "regbench/v1/task.pb.h"

#include "llvm/Support/Error.h"

namespace regbench {

/// Checks that \p Result answers \p Task. A batch is put in the order of the
/// task's cases, and its diffs are named after them.
llvm::Error normalize(const v1::Task &Task, v1::TaskResult &Result);

/// Whether the task includes layout 0, which alone gives diffs.
bool isFirstMeasurement(const v1::Task &Task);

} // namespace regbench

#endif
