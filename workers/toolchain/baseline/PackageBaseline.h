// The installed release's static libraries, as a baseline.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_BASELINE_PACKAGEBASELINE_H
#define REGBENCH_WORKERS_TOOLCHAIN_BASELINE_PACKAGEBASELINE_H

#include "workers/toolchain/baseline/Baseline.h"

namespace regbench::toolchain {

/// Whether a revision of \p Version can be linked with those libraries.
bool matchesRelease(const llvm::VersionTuple &Version);

/// \p Files are the source that the release was built from.
std::unique_ptr<Baseline>
createPackageBaseline(Workspace &Work, Snapshot Files,
                      std::vector<std::string> CMakeCommand);

} // namespace regbench::toolchain

#endif
