// Fills LLVM's target registry.

#include "workers/triage/LinkedTargets.h"

#include "llvm/Support/TargetSelect.h"

#include <mutex>

namespace regbench::triage {

void initializeLinkedTargets() {
  static std::once_flag Once;
  std::call_once(Once, [] {
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmParsers();
  });
}

} // namespace regbench::triage
