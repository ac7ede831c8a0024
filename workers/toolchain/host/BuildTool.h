// Runs the commands of a build, and describes their failures.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_HOST_BUILDTOOL_H
#define REGBENCH_WORKERS_TOOLCHAIN_HOST_BUILDTOOL_H

#include "regbench/v1/submission.pb.h"
#include "support/Process.h"
#include "workers/toolchain/host/HostToolchain.h"

namespace regbench::toolchain {

/// Runs \p Args in \p Directory, with an environment that is the same for every
/// user. Every command that executes or reads a branch's code goes through
/// here.
/// \p Directory and \p Host are readable in addition to \p View.
llvm::Expected<CommandResult> runBuildTool(const HostToolchain &Host,
                                           std::vector<std::string> Args,
                                           const Path &Directory,
                                           SandboxView View,
                                           const std::stop_token &Stop);

/// The error for a build tool that failed in \p Directory on the sources of
/// \p Side, which is SIDE_UNSPECIFIED for sources that no submission changes.
/// The message starts with \p Summary, unless the machine is at fault.
llvm::Error createBuildError(v1::Side Side, const llvm::Twine &Summary,
                             const CommandResult &Result,
                             const Path &Directory);

} // namespace regbench::toolchain

#endif
