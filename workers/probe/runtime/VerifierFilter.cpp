#include "workers/probe/runtime/VerifierFilter.h"

#include <utility>

namespace regbench::probe {
namespace {

/// 0 if the function may have changed since its verification.
Address VerifiedFunction;
/// Without a machine pass between two verifier passes, a module pass has run,
/// and its return value is not observed.
bool HasRunMachinePass;

} // namespace

bool skipVerifierPass(Address InputFunction) {
  const bool IsVerified =
      std::exchange(VerifiedFunction, InputFunction) == InputFunction;
  return std::exchange(HasRunMachinePass, false) && IsVerified;
}

void recordMachinePass(bool HasChanged) {
  HasRunMachinePass = true;
  if (HasChanged)
    invalidateVerification();
}

void invalidateVerification() { VerifiedFunction = 0; }

} // namespace regbench::probe
