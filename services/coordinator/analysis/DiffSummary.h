// Sums up the differences in output.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_DIFFSUMMARY_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_DIFFSUMMARY_H

#include "regbench/v1/report.pb.h"

#include <map>

namespace regbench::analysis {

/// By the case's position in the plan.
using DiffsByCase = std::map<uint32_t, v1::Diff>;

/// Fills in the report's diffs, diff groups, failing tests and ambiguous
/// registers.
void summarizeDiffs(const DiffsByCase &Diffs, v1::Report &Report);

} // namespace regbench::analysis

#endif
