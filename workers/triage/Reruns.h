// Runs the case in hand again, with other options.

#ifndef REGBENCH_WORKERS_TRIAGE_RERUNS_H
#define REGBENCH_WORKERS_TRIAGE_RERUNS_H

#include "workers/triage/Triage.h"

namespace regbench::triage {

/// Runs \p Side with \p Options after its own. Of two values for one option,
/// llc takes the later.
llvm::Expected<Outcome> rerunWith(Rerunner &Again, v1::Side Side,
                                  llvm::ArrayRef<std::string> Options,
                                  unsigned Layout = 0);

/// The last value of the option \p Name, which has no dashes. It is empty for
/// a switch.
std::optional<llvm::StringRef> optionValue(llvm::ArrayRef<std::string> Args,
                                           llvm::StringRef Name);

/// \p Args without the options that choose which passes and functions to dump.
std::vector<std::string> withoutDumpOptions(llvm::ArrayRef<std::string> Args);

} // namespace regbench::triage

#endif
