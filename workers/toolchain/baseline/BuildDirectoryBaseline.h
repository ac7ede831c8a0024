// A user's Ninja build, as a baseline for the base.
//
// It supplies only the objects that were made from the base's own file contents
// and flags. The rest are compiled as units of the overlay.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_BASELINE_BUILDDIRECTORYBASELINE_H
#define REGBENCH_WORKERS_TOOLCHAIN_BASELINE_BUILDDIRECTORYBASELINE_H

#include "workers/toolchain/baseline/Baseline.h"
#include "workers/toolchain/baseline/BuildOutputs.h"

namespace regbench::toolchain {

/// \p Files are the base's. \p Outputs has to outlive the result.
std::unique_ptr<Baseline> createBuildDirectoryBaseline(Workspace &Work,
                                                       Snapshot Files,
                                                       BuildOutputs &Outputs);

} // namespace regbench::toolchain

#endif
