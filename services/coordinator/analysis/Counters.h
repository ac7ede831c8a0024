// Sums up LLVM's -stats counters, by target.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_COUNTERS_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_COUNTERS_H

#include "regbench/v1/report.pb.h"
#include "support/Sides.h"

#include <map>

namespace regbench::analysis {

class CounterSums {
public:
  void add(const std::string &Target, const v1::CaseResult &Result);

  /// Adds the counters that differ. Those that are 0 on the base come first.
  void summarize(v1::Report &Report) const;

private:
  /// By name and target.
  std::map<std::pair<std::string, std::string>, PerSide<uint64_t>> Sums;
  uint32_t CaseCount = 0;
};

} // namespace regbench::analysis

#endif
