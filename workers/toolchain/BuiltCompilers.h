// The compilers of two revisions, built with the same set of units.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_BUILTCOMPILERS_H
#define REGBENCH_WORKERS_TOOLCHAIN_BUILTCOMPILERS_H

#include "workers/toolchain/PairBuild.h"

namespace regbench::toolchain {

llvm::Expected<Toolchain> buildCompilers(const PairRequest &Request,
                                         bool WantsAssertions,
                                         const BuildProgress &Progress,
                                         const std::stop_token &Stop);

} // namespace regbench::toolchain

#endif
