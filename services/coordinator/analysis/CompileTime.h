// The report's comparisons of cost.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_COMPILETIME_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_COMPILETIME_H

#include "services/coordinator/analysis/Analysis.h"
#include "services/coordinator/analysis/CostTable.h"
#include "services/coordinator/analysis/Thresholds.h"

namespace regbench::analysis {

/// Fills in the report's total, geomean, targets, suites, passes, growth and
/// peak memory. Gives the repeats that its open verdicts need or, once there
/// are none, the cases on which a clock could confirm the total.
FollowUp compareCosts(const CostTable &Table, const Thresholds &Rules,
                      bool MayRepeat, v1::Report &Report);

} // namespace regbench::analysis

#endif
