// Tests with a few repeats whether a change is the same under every layout.
//
// An isolated change (see CostTable::isChangeIsolated) depends on addresses
// only if the changed code does. Then it would not repeat to the instruction.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_EXACTCHANGE_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_EXACTCHANGE_H

#include "services/coordinator/analysis/CostTable.h"

#include <optional>

namespace regbench::analysis {

class ExactChangeTest {
public:
  /// Nothing unless nearly all of the change of \p Costs on \p Cases is
  /// isolated.
  static std::optional<ExactChangeTest> create(const CostTable &Table,
                                               const Column &Costs,
                                               llvm::ArrayRef<uint32_t> Cases);

  /// The cases that still have to be measured under some layout up to
  /// LastExactLayout.
  std::vector<uint32_t> listPendingCases() const;

  /// Whether every repeat changes \p Counts by exactly as much as layout 0.
  /// None may be pending.
  bool isPassed(const Column &Counts) const;

  /// The sum of the absolute changes that are not isolated.
  double getUntestedChange() const { return UntestedChange; }

private:
  explicit ExactChangeTest(const CostTable &Table) : Table(Table) {}

  const CostTable &Table;
  std::vector<uint32_t> TestedCases;
  double UntestedChange = 0;
};

} // namespace regbench::analysis

#endif
