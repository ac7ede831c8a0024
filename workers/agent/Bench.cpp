#include "workers/agent/Bench.h"

#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regbench {

/// Both sides under eight layouts, and the checked ones.
constexpr size_t KeptProbes = 18;

Expected<std::unique_ptr<Bench>> Bench::create(std::shared_ptr<Session> Shared,
                                               const Path &Folder) {
  auto B = std::make_unique<Bench>();
  B->ProbeOwner = B->Shared = std::move(Shared);
  B->Folder = Folder;
  RETURN_IF_ERROR(removeAll(Folder));
  RETURN_IF_ERROR(createFolder(Folder));
  RETURN_IF_ERROR(B->createStage());
  return B;
}

Error Bench::createStage() {
  const auto ProvideTool = [this](StringRef Name) {
    return Shared->ProvideTool ? Shared->ProvideTool(Name, Progress, Stop)
                               : Error::success();
  };
  return Stage::create(Shared->Suites, Folder, ProvideTool).moveInto(Inputs);
}

Expected<bool> Bench::adoptSession(std::shared_ptr<Session> Next) {
  if (Next->ProbeKey != Shared->ProbeKey)
    return false;
  Inputs.reset();
  Shared = std::move(Next);
  RETURN_IF_ERROR(createStage());
  return true;
}

Expected<Probe *> Bench::probe(Compiler &Which, unsigned Layout,
                               StringRef ProfiledRow, bool FiltersVerifier) {
  ASSIGN_OR_RETURN(const Path Llc, Which.llc(Layout));
  const bool IsTraced = &Which == Shared->Checked.Head.get() && !Layout;
  // One probe serves all runs of the checked head, since none is timed.
  FiltersVerifier |= IsTraced;
  const auto Found = find_if(Probes, [&](const auto &Kept) {
    return Kept.first.Compiler == Llc &&
           Kept.first.ProfiledRow == ProfiledRow &&
           Kept.first.FiltersVerifier == FiltersVerifier;
  });
  if (Found != Probes.end()) {
    Probes.splice(Probes.begin(), Probes, Found);
  } else {
    ProbeOptions Options{Llc,
                         ProfiledRow.empty()
                             ? Shared->Environment.counter()
                             : v1::COUNTER_TRANSLATED_INSTRUCTIONS,
                         ProfiledRow.str()};
    Options.Aliases = &ProbeOwner->Aliases;
    if (Shared->Changes && &Which == Shared->Compilers.Base.get() && !Layout &&
        ProfiledRow.empty())
      Options.Traced = ProbeOwner->Changes->traced();
    Options.FiltersVerifier = FiltersVerifier;
    if (IsTraced) {
      Options.Counter = v1::COUNTER_TRANSLATED_INSTRUCTIONS;
      Options.Traced = ProbeOwner->Trace.Addresses;
    }
    Probes.emplace_front(Options, Probe::create(Options));
  }
  if (Probes.size() > KeptProbes)
    Probes.pop_back();
  return Probes.front().second.get();
}

} // namespace regbench
