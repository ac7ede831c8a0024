// Brings a submission's revisions into a repository of the worker's own.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_SOURCE_SOURCES_H
#define REGBENCH_WORKERS_TOOLCHAIN_SOURCE_SOURCES_H

#include "regbench/v1/submission.pb.h"
#include "workers/toolchain/Toolchain.h"

namespace regbench::toolchain {

/// Both revisions, with their patches applied.
llvm::Expected<SourcePair> obtainSources(const v1::GitSource &Source,
                                         const ToolchainOptions &Options,
                                         const std::stop_token &Stop);

/// The one of \p Commits whose build files differ least from those of \p Base,
/// which is of the repository of \p Source. Empty if that has none of them.
llvm::Expected<std::string>
findNearestCommit(const v1::GitSource &Source, const SourceTree &Base,
                  llvm::ArrayRef<std::string> Commits,
                  const ToolchainOptions &Options, const std::stop_token &Stop);

/// \p Commit as the base, and as the head the same with the diff of \p Sources.
llvm::Expected<SourcePair> applyToCommit(const v1::GitSource &Source,
                                         const SourcePair &Sources,
                                         const std::string &Commit,
                                         const ToolchainOptions &Options,
                                         const std::stop_token &Stop);

} // namespace regbench::toolchain

#endif
