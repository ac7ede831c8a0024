// Confirms a change in the count with a clock.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_NATIVETIME_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_NATIVETIME_H

#include "services/coordinator/analysis/CostTable.h"

namespace regbench::analysis {

/// Those of \p Cases that contribute most to \p Total, within a budget. None
/// unless the total is flagged, and large enough for a clock to see.
std::vector<uint32_t> casesToTime(const v1::Comparison &Total,
                                  const CostTable &Table,
                                  llvm::ArrayRef<uint32_t> Cases);

/// The paired comparison of the rounds.
v1::Comparison compareNativeTime(const v1::NativeTiming &Timing);

} // namespace regbench::analysis

#endif
