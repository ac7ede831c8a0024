// What a notification says about a run.

#ifndef REGBENCH_SERVICES_COORDINATOR_NOTIFY_RUNNOTICE_H
#define REGBENCH_SERVICES_COORDINATOR_NOTIFY_RUNNOTICE_H

#include "services/coordinator/api/Gate.h"
#include "services/render/Summary.h"

namespace regbench {

/// The run's progress and any early answer, its report, or why it has none.
llvm::Expected<cli::Summary> createRunNotice(Backend &Shared,
                                             const v1::Run &Run);

/// One sentence on an unfinished run. It changes at most ten times, so that a
/// notice can follow it within a rate limit.
std::string describeProgress(const v1::Run &Run);

/// \p Text, cut to at most \p MaxBytes of valid UTF-8 with a final "...".
std::string truncateText(llvm::StringRef Text, size_t MaxBytes);

} // namespace regbench

#endif
