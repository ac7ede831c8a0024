// Removes what differs between two runs without being a difference.

#ifndef REGBENCH_WORKERS_TRIAGE_NOISE_H
#define REGBENCH_WORKERS_TRIAGE_NOISE_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace regbench::triage {

/// \p Mir without the addresses that stand for unnamed metadata.
std::string withoutAddresses(llvm::StringRef Mir);

/// \p Log without addresses, stack dumps, timers and the program's path.
std::string withoutNoise(llvm::StringRef Log);

} // namespace regbench::triage

#endif
