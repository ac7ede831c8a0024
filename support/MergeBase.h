// Chooses the revision that a branch of LLVM is compared with by default.

#ifndef REGBENCH_SUPPORT_MERGEBASE_H
#define REGBENCH_SUPPORT_MERGEBASE_H

#include "regbench/v1/submission.pb.h"
#include "support/Git.h"

namespace regbench {

/// The oldest major version of LLVM that can be measured.
constexpr unsigned OldestLLVM = 19;

/// The nearest merge base of the commit \p Head with main (or else master), the
/// release/N.x branches and the llvmorg-* tags, labelled with a ref that
/// contains it. Branches are looked up under each of \p BranchPrefixes, such as
/// "refs/heads/". Nothing if none of them shares a commit with \p Head.
llvm::Expected<std::optional<v1::Revision>>
findMergeBase(const GitRepository &Repository, const std::string &Head,
              llvm::ArrayRef<std::string> BranchPrefixes);

/// The number of commits that \p Head has and \p Base lacks.
llvm::Expected<unsigned> countCommits(const GitRepository &Repository,
                                      const std::string &Base,
                                      const std::string &Head);

} // namespace regbench

#endif
