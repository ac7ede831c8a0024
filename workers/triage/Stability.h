// Separates what the branch changed from what LLVM varies by itself.

#ifndef REGBENCH_WORKERS_TRIAGE_STABILITY_H
#define REGBENCH_WORKERS_TRIAGE_STABILITY_H

#include "workers/triage/Classifier.h"
#include "workers/triage/Failure.h"
#include "workers/triage/Triage.h"

namespace regbench::triage {

/// Why changes were dropped.
struct Variation {
  bool OnBase = false;
  /// The head alone varied, but too rarely to rule out that the base does.
  bool OnHead = false;
};

/// Reruns both sides under other layouts. Removes from \p Changes each one that
/// the base's own variation can explain. One that varies on the head alone
/// becomes non-deterministic. \p IsProgram says that the input is real code,
/// whose reruns are expensive.
llvm::Expected<Variation> dropUnstable(std::vector<Change> &Changes,
                                       const Output &Base, const Output &Head,
                                       Rerunner &Again, bool IsProgram);

/// Whether the base, under some other layout, ends as the head did. \p Head is
/// nothing for success.
llvm::Expected<bool> baseCanEndAs(const std::optional<Failure> &Head,
                                  Rerunner &Again);

} // namespace regbench::triage

#endif
