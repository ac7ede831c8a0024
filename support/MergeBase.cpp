#include "support/MergeBase.h"

#include "support/Bytes.h"
#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regbench {
namespace {

/// A ref, or a commit that it contains, and its name for reports.
struct Candidate {
  std::string Revision;
  std::string Label;
};

/// The merge base of \p Head with each copy of main, or else of master.
Expected<std::vector<Candidate>>
listMainCandidates(const GitRepository &Repository, const std::string &Head,
                   ArrayRef<std::string> BranchPrefixes) {
  std::vector<Candidate> Candidates;
  for (const std::string Branch : {"main", "master"}) {
    for (const std::string &Prefix : BranchPrefixes) {
      ASSIGN_OR_RETURN(const std::string Common,
                       Repository.query({"merge-base", Head, Prefix + Branch}));
      // A later copy that contains Head has merged the branch.
      if (!Common.empty() && (Candidates.empty() || Common != Head))
        Candidates.push_back({Common, Branch});
    }
    if (!Candidates.empty())
      break;
  }
  return Candidates;
}

/// Unsupported versions are left out, since each one makes git walk the history
/// back to its branch point.
Expected<std::vector<Candidate>>
listReleaseCandidates(const GitRepository &Repository) {
  ASSIGN_OR_RETURN(
      const std::string Refs,
      Repository.output({"for-each-ref", "--format=%(refname)",
                         "refs/heads/release", "refs/remotes/*/release/*",
                         "refs/tags/llvmorg-*"}));
  const Regex Pattern("/(release/([0-9]+)\\.x|llvmorg-([0-9]+)\\.[^/]+)$");
  std::vector<Candidate> Candidates;
  for (const StringRef Ref : split(Refs, '\n')) {
    SmallVector<StringRef> Match;
    if (unsigned Major = 0;
        Pattern.match(Ref, &Match) &&
        to_integer(Match[Match[2].empty() ? 3 : 2], Major, 10) &&
        Major >= OldestLLVM)
      Candidates.push_back({Ref.str(), toText(Match[1])});
  }
  return Candidates;
}

} // namespace

Expected<std::optional<v1::Revision>>
findMergeBase(const GitRepository &Repository, const std::string &Head,
              ArrayRef<std::string> BranchPrefixes) {
  ASSIGN_OR_RETURN(std::vector<Candidate> Candidates,
                   listMainCandidates(Repository, Head, BranchPrefixes));
  ASSIGN_OR_RETURN(const auto Releases, listReleaseCandidates(Repository));
  append_range(Candidates, Releases);
  if (Candidates.empty())
    return std::nullopt;

  // Given several commits, git uses a hypothetical merge of all but the first.
  std::vector<std::string> Args = {"merge-base", Head};
  for (const Candidate &Each : Candidates)
    Args.push_back(Each.Revision);
  v1::Revision Base;
  ASSIGN_OR_RETURN(*Base.mutable_commit(), Repository.query(Args));
  if (Base.commit().empty())
    return std::nullopt;
  for (const Candidate &Each : Candidates) {
    ASSIGN_OR_RETURN(
        const CommandResult Contains,
        runCommand(Repository.command(
            {"merge-base", "--is-ancestor", Base.commit(), Each.Revision})));
    if (Contains.succeeded()) {
      Base.set_label(Each.Label);
      break;
    }
  }
  return Base;
}

Expected<unsigned> countCommits(const GitRepository &Repository,
                                const std::string &Base,
                                const std::string &Head) {
  ASSIGN_OR_RETURN(
      const std::string Text,
      Repository.query({"rev-list", "--count", Base + ".." + Head}));
  unsigned Count = 0;
  to_integer(Text, Count, 10);
  return Count;
}

} // namespace regbench
