// A baseline that regbench compiles for one revision.
//
// Its units go through the action cache, so the baseline of a nearby revision
// compiles only what differs. A record of its objects spares later builds those
// lookups.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_BASELINE_CACHEDBASELINE_H
#define REGBENCH_WORKERS_TOOLCHAIN_BASELINE_CACHEDBASELINE_H

#include "workers/toolchain/baseline/Baseline.h"

namespace regbench::toolchain {

/// \p Commit is that of \p Files, or empty if they have a patch.
std::unique_ptr<Baseline>
createCachedBaseline(Workspace &Work, Snapshot Files, const std::string &Commit,
                     std::vector<std::string> CMakeCommand);

struct ListedBaseline {
  v1::BaselineInfo Info;
  uint64_t UnitCount = 0;
  uint64_t ByteCount = 0;
};

/// The baselines in \p Store that \p Host compiled. Evicted objects are not
/// counted.
std::vector<ListedBaseline> listCachedBaselines(const Cache &Store,
                                                const HostToolchain &Host);

} // namespace regbench::toolchain

#endif
