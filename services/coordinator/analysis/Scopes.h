// The sets of cases that comparisons are made over.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_SCOPES_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_SCOPES_H

#include "services/coordinator/analysis/CostTable.h"

namespace regbench::analysis {

struct Scope {
  /// Each is empty where the scope covers them all.
  std::string Target;
  std::string Suite;
  /// Timed cases, in the order of the plan. Never empty.
  std::vector<uint32_t> Cases;
  /// The base's total over them.
  double Total = 0;
};

/// The timed cases of one target, or of all.
struct ScopeSet {
  /// The suites together. Generated scaling cases are left out, unless the run
  /// has no others: their sizes are arbitrary, and would decide the sum.
  std::optional<Scope> Pooled;
  std::vector<Scope> Suites;
  std::vector<uint32_t> Cases;
};

/// By target. The empty name has the whole run, if any case was timed.
std::map<std::string, ScopeSet> findScopes(const CostTable &Table);

} // namespace regbench::analysis

#endif
