// Decides what a submission has to build: its sources, targets and baseline.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_BUILDREQUESTS_H
#define REGBENCH_WORKERS_TOOLCHAIN_BUILDREQUESTS_H

#include "workers/toolchain/BuildSession.h"

namespace regbench::toolchain {

/// \p Given with the real path of its directory, by which build tools report
/// it.
llvm::Expected<ToolchainOptions>
resolveDirectory(const ToolchainOptions &Given);

/// Under --apply-to-baseline, it uses \p AppliedToCommit, or sets it if it is
/// empty and the run has no plan yet.
llvm::Expected<PairRequest> createPairRequest(const v1::Submission &Submission,
                                              const ToolchainOptions &Options,
                                              std::string &AppliedToCommit,
                                              const std::stop_token &Stop);

} // namespace regbench::toolchain

#endif
