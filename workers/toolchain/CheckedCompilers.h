// The compilers that check a branch and are never timed.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_CHECKEDCOMPILERS_H
#define REGBENCH_WORKERS_TOOLCHAIN_CHECKEDCOMPILERS_H

#include "workers/toolchain/PairBuild.h"

namespace regbench::toolchain {

/// Fills in the edits, the checked compilers and the trace of \p Result, whose
/// timed compilers are linked from \p Timed.
llvm::Error addChecks(PairRequest Request, const CompiledPair &Timed,
                      bool WantsAssertions, const BuildProgress &Progress,
                      const std::stop_token &Stop, Toolchain &Result);

} // namespace regbench::toolchain

#endif
