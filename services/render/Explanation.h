// What `regbench explain` prints.

#ifndef REGBENCH_SERVICES_RENDER_EXPLANATION_H
#define REGBENCH_SERVICES_RENDER_EXPLANATION_H

#include "regbench/v1/report.pb.h"

#include <string>

namespace regbench::cli {

/// \p Pass is the report's entry that \p Explanation is about.
std::string renderExplanation(const v1::Comparison &Pass,
                              const v1::Explanation &Explanation, bool Color);

/// A line "CALLER;...;FUNCTION BASE HEAD" for each node of the call tree, with
/// the costs that are not in its children. flamegraph.pl reads this format.
std::string renderCollapsedStacks(const v1::Explanation &Explanation);

} // namespace regbench::cli

#endif
