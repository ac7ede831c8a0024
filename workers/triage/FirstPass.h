// Finds the first pass after which the two sides' code differs.

#ifndef REGBENCH_WORKERS_TRIAGE_FIRSTPASS_H
#define REGBENCH_WORKERS_TRIAGE_FIRSTPASS_H

#include "workers/triage/Triage.h"

namespace regbench::triage {

struct Divergence {
  std::string Pass;
  /// A unified diff of the function after that pass, without its live-ins.
  std::string Text;
};

/// Compares two logs of -print-changed or -print-after-all for \p Function.
std::optional<Divergence> firstDivergence(llvm::StringRef BaseLog,
                                          llvm::StringRef HeadLog,
                                          llvm::StringRef Function);

/// Reruns both sides to obtain those logs.
llvm::Expected<std::optional<Divergence>>
findFirstPass(Rerunner &Again, llvm::StringRef Function);

} // namespace regbench::triage

#endif
