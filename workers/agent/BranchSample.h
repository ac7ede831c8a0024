// Chooses the cases that --quick adds to its fixed sample for a branch.

#ifndef REGBENCH_WORKERS_AGENT_BRANCHSAMPLE_H
#define REGBENCH_WORKERS_AGENT_BRANCHSAMPLE_H

#include "workers/agent/Session.h"

namespace regbench {

/// Marks a bounded number of cases of \p List as output-only members of the
/// sample. Those that stored runs show to enter a rarely entered changed
/// function go first, and then those whose names resemble the edits.
void extendSample(const Session &S, v1::CaseList &List);

} // namespace regbench

#endif
