// Finds the two revisions to compare in the user's repository.

#ifndef REGBENCH_SERVICES_CLI_SUBMISSION_REVISIONS_H
#define REGBENCH_SERVICES_CLI_SUBMISSION_REVISIONS_H

#include "services/cli/submission/Draft.h"
#include "support/Git.h"

namespace regbench::cli {

/// Whether \p Repository is one, and has LLVM's CodeGen tests at HEAD.
llvm::Expected<bool> hasLlvmTests(const GitRepository &Repository);

/// Sets the submission's source. What workers cannot fetch becomes a patch on
/// a commit that they can. It never writes to the repository.
llvm::Error setRevisions(const SubmissionOptions &Options, Draft &Result);

/// The first-parent commits from the base to the head, oldest first.
llvm::Expected<std::vector<std::string>>
commitsOf(const SubmissionOptions &Options);

} // namespace regbench::cli

#endif
