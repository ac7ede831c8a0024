// Which changed lines the cases executed, and in which passes.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_CHANGECOVERAGE_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_CHANGECOVERAGE_H

#include "regbench/v1/report.pb.h"
#include "regbench/v1/task.pb.h"

#include <set>
#include <string>
#include <vector>

namespace regbench::analysis {

class ChangeCoverageLog {
public:
  explicit ChangeCoverageLog(const v1::Plan &Plan);

  void add(const v1::ResultBatch &Batch);

  /// Needs the other parts of \p Report. If no case executed the change, an
  /// unchanged total becomes inconclusive.
  void summarize(v1::Report &Report) const;

private:
  const v1::Plan &Plan;
  /// For each line of the plan, in order.
  std::vector<uint32_t> CaseCounts;
  uint32_t ExecutingCount = 0, TimedExecutingCount = 0;
  /// Targets and names.
  std::set<std::pair<std::string, std::string>> ExecutingPasses;
};

} // namespace regbench::analysis

#endif
