// Applies a patch in whichever form `git diff` wrote it.

#ifndef REGBENCH_SERVICES_CLI_SUBMISSION_PATCHFILE_H
#define REGBENCH_SERVICES_CLI_SUBMISSION_PATCHFILE_H

#include "support/Git.h"

namespace regbench::cli {

constexpr size_t MaxPatchBytes = size_t(64) << 20;

/// Reads \p Commit into the index of \p Repository, and applies the patch in
/// \p File, or on the standard input if that is "-".
llvm::Error applyPatchFile(const GitRepository &Repository,
                           const std::string &Commit, const std::string &File);

} // namespace regbench::cli

#endif
