// Compares the live-ins of two functions that have the same code.

#ifndef REGBENCH_WORKERS_TRIAGE_LIVEINS_H
#define REGBENCH_WORKERS_TRIAGE_LIVEINS_H

#include "workers/triage/Listing.h"
#include "workers/triage/RegisterTable.h"

#include "llvm/ADT/ArrayRef.h"

namespace regbench::triage {

struct UnitChange {
  /// Units by their roots, and unknown registers as they are spelt.
  std::set<std::string> Gained;
  std::set<std::string> Lost;
  std::set<std::string> Ambiguous;
};

/// Compares block by block. Lists that are spelt the same are not looked up.
UnitChange compareLiveIns(llvm::ArrayRef<Statement> Base,
                          llvm::ArrayRef<Statement> Head,
                          const RegisterTable &BaseTable,
                          const RegisterTable &HeadTable);

} // namespace regbench::triage

#endif
