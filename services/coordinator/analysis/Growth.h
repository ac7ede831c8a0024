// How the cost of a pass grows with the size of generated inputs.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_GROWTH_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_GROWTH_H

#include "services/coordinator/analysis/CostTable.h"
#include "services/coordinator/analysis/Thresholds.h"

namespace regbench::analysis {

/// The generated cases of one target, by family and size.
class Families {
public:
  Families(const v1::CaseList &All, llvm::ArrayRef<uint32_t> Timed);

  /// A fit for each family that has two sizes and gives the pass real work.
  std::vector<v1::Growth> fit(const Row &Pass, const Column &Costs,
                              const GrowthLimits &Rules) const;

private:
  std::map<std::string, std::map<uint32_t, std::vector<uint32_t>>> Members;
};

} // namespace regbench::analysis

#endif
