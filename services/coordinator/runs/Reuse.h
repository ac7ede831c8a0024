// Keys that say when one run's results answer another.

#ifndef REGBENCH_SERVICES_COORDINATOR_RUNS_REUSE_H
#define REGBENCH_SERVICES_COORDINATOR_RUNS_REUSE_H

#include "regbench/v1/task.pb.h"

namespace regbench {

/// Empty if only a plan can tell what \p Submission measures.
std::string contentKey(v1::Submission Submission);

std::string planKey(v1::Submission Submission, const v1::Plan &Plan);

} // namespace regbench

#endif
