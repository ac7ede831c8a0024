// The passes of a target, with those that were added, removed or renamed.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_PASSES_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_PASSES_H

#include "services/coordinator/analysis/CostTable.h"

namespace regbench::analysis {

/// The passes that have a cost on \p Cases, which are all of \p Target. A
/// removed and an added pass whose costs match case by case are one renamed
/// pass.
std::vector<Row> findPasses(const CostTable &Table, const std::string &Target,
                            llvm::ArrayRef<uint32_t> Cases);

} // namespace regbench::analysis

#endif
