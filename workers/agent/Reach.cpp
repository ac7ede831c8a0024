#include "workers/agent/Reach.h"

#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regbench {

Reach::Reach(const CodeChanges &Changes, bool SameFlags) {
  for (const auto &[Address, Differs] : Changes.Functions) {
    if (Differs)
      Changed.push_back(Traced.size());
    Traced.push_back(Address);
  }
  if (!Changes.Complete || !SameFlags)
    StartAlike = false;
}

bool Reach::avoidsChanges(StringRef Entered) const {
  return !Entered.empty() && Entered.size() == divideCeil(Traced.size(), 8) &&
         none_of(Changed,
                 [&](size_t I) { return Entered[I / 8] >> I % 8 & 1; });
}

std::vector<size_t> Reach::findEnteredChanges(StringRef Entered) const {
  std::vector<size_t> Positions;
  for (const size_t I : Changed)
    if (I / 8 < Entered.size() && (Entered[I / 8] >> I % 8 & 1))
      Positions.push_back(I);
  return Positions;
}

Expected<bool> Reach::isUnaffected(StringRef Entered, Compiler &Base,
                                   const Path &Folder,
                                   const std::stop_token &Stop) {
  if (!avoidsChanges(Entered))
    return false;
  const std::lock_guard Lock(Mutex);
  if (!StartAlike) {
    ASSIGN_OR_RETURN(const Path Llc, Base.llc(0));
    const std::unique_ptr<Probe> StartUp = Probe::create(
        {.Compiler = Llc, .Traced = Traced, .OnlyInitializers = true});
    ASSIGN_OR_RETURN(const Execution Run,
                     StartUp->run({.Folder = Folder}, Stop));
    StartAlike = Run.Result.succeeded() && avoidsChanges(Run.Entered);
  }
  return *StartAlike;
}

} // namespace regbench
