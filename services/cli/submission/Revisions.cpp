#include "services/cli/submission/Revisions.h"

#include "services/cli/submission/Patches.h"
#include "support/Error.h"
#include "support/MergeBase.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regbench::cli {
namespace {

struct Checkout {
  std::unique_ptr<ScratchRepository> Scratch;
  /// The overlay of Scratch, at the top of the working tree if there is one.
  GitRepository Repository;
  bool HasWorkingTree;
};

Expected<Checkout> openCheckout(const std::string &Given) {
  const GitRepository Inside(Given.empty() ? "." : Given);
  ASSIGN_OR_RETURN(
      CommandResult Found,
      runCommand(Inside.command({"rev-parse", "--absolute-git-dir"})));
  if (!Found.succeeded()) {
    return inputError(
        "cannot use " + (Given.empty() ? "the current folder" : Given) + ": " +
        describeGitFailure(Found) +
        "; give a clone of llvm-project with --repo, or two compilers " +
        "with --base-llc and --head-llc");
  }
  ASSIGN_OR_RETURN(std::string Top,
                   Inside.query({"rev-parse", "--show-toplevel"}));
  ASSIGN_OR_RETURN(
      auto Scratch,
      ScratchRepository::create(GitRepository(
          Top.empty() ? StringRef(Found.Stdout).rtrim('\n').str() : Top)));
  GitRepository Overlay = Scratch->getOverlay();
  return Checkout{std::move(Scratch), std::move(Overlay), !Top.empty()};
}

Expected<bool> isShallow(const GitRepository &Repository) {
  ASSIGN_OR_RETURN(const std::string Answer,
                   Repository.query({"rev-parse", "--is-shallow-repository"}));
  return Answer == "true";
}

Expected<std::string> commitOf(const GitRepository &Repository, StringRef Flag,
                               const std::string &Name) {
  // In two steps, as a name such as ":/subject" would take in the suffix.
  ASSIGN_OR_RETURN(std::optional<std::string> Id, Repository.resolve(Name));
  if (Id && all_of(*Id, isHexDigit)) {
    ASSIGN_OR_RETURN(Id, Repository.resolve(*Id + "^{commit}"));
    if (Id)
      return *Id;
  }
  ASSIGN_OR_RETURN(const bool Shallow, isShallow(Repository));
  return inputError(
      "no revision '" + Name + "' in " + Repository.folder().string() +
      "; give " + Flag + " a branch, tag or commit that it has, or " +
      (Shallow ? "run `git fetch --unshallow`, since the clone is shallow"
               : "fetch that first"));
}

/// A local main is often older than the origin/main that a branch was rebased
/// on.
const std::string BranchPrefixes[] = {"refs/heads/", "refs/remotes/origin/",
                                      "refs/remotes/upstream/"};

Error createNoBaseError(const GitRepository &Repository,
                        const v1::Revision &Head) {
  ASSIGN_OR_RETURN(const bool Shallow, isShallow(Repository));
  ASSIGN_OR_RETURN(const std::string Remotes, Repository.query({"remote"}));
  const std::string Remote = is_contained(split(Remotes, '\n'), "origin")
                                 ? "origin"
                                 : StringRef(Remotes).split('\n').first.str();
  return inputError("'" + Head.label() +
                    "' has no merge base with main, master or a release; " +
                    (Remote.empty()
                         ? ""
                         : "run `git fetch " +
                               std::string(Shallow ? "--unshallow " : "") +
                               Remote + " '+refs/heads/*:refs/remotes/" +
                               Remote + "/*'`, or ") +
                    "name the revision to compare it with in --base");
}

/// A note if the default base is numbered as another release than the head, as
/// it is when the clone lacks the head's release branch.
Error checkBaseVersion(const GitRepository &Repository,
                       const v1::GitSource &Source,
                       std::vector<std::string> &Notes) {
  ASSIGN_OR_RETURN(const std::string Changes,
                   Repository.query({"diff-tree", "-p", Source.base().commit(),
                                     Source.head().commit(), "--",
                                     "cmake/Modules/LLVMVersion.cmake"}));
  if (Regex("^\\+.*set\\(LLVM_VERSION_(MAJOR|MINOR|PATCH)", Regex::Newline)
          .match(Changes))
    Notes.push_back("the base has another LLVM version than the head; if the "
                    "branch is based on "
                    "a release, run `git fetch --tags origin "
                    "'+refs/heads/release/*:refs/remotes/origin/release/*'`");
  return Error::success();
}

Expected<v1::Revision> baseOf(const GitRepository &Repository,
                              const SubmissionOptions &Options,
                              const v1::Revision &Head) {
  if (!Options.Base.empty()) {
    v1::Revision Base;
    ASSIGN_OR_RETURN(*Base.mutable_commit(),
                     commitOf(Repository, "--base", Options.Base));
    Base.set_label(toText(Options.Base));
    return Base;
  }
  ASSIGN_OR_RETURN(const auto Base,
                   findMergeBase(Repository, Head.commit(), BranchPrefixes));
  if (!Base && Options.BaseLlc.empty())
    return createNoBaseError(Repository, Head);
  return Base.value_or(Head);
}

Expected<v1::Revision> headOf(const GitRepository &Repository,
                              const std::string &Name) {
  v1::Revision Head;
  ASSIGN_OR_RETURN(
      *Head.mutable_commit(),
      commitOf(Repository, "--head", Name.empty() ? "HEAD" : Name));
  std::string Label = Name;
  if (Label.empty()) {
    ASSIGN_OR_RETURN(Label,
                     Repository.query({"symbolic-ref", "--short", "HEAD"}));
  }
  Head.set_label(Label.empty() ? "HEAD" : toText(Label));
  return Head;
}

Error checkIsLlvm(const GitRepository &Repository, const v1::Revision &Revision,
                  const std::string &Folder) {
  ASSIGN_OR_RETURN(const auto Tree,
                   Repository.resolve(Revision.commit() + ":" + Folder));
  if (!Tree) {
    ASSIGN_OR_RETURN(
        const CommandResult Listing,
        runCommand(Repository.command({"ls-tree", Revision.commit(), Folder})));
    if (!Listing.succeeded())
      return createMissingObjectError(Repository, describeGitFailure(Listing));
  }
  if (!Tree)
    return inputError(Repository.folder().string() + " is not an LLVM tree: '" +
                      Revision.label() + "' has no " + Folder +
                      "; give a clone of llvm-project with --repo");
  return Error::success();
}

/// Where workers fetch from. Empty if the repository has no remote at all.
Expected<std::string> remoteUrl(const GitRepository &Repository,
                                const std::string &Remote) {
  ASSIGN_OR_RETURN(std::string Remotes, Repository.query({"remote"}));
  if (Remote.empty() || Remotes.empty())
    return "";
  if (!is_contained(split(Remotes, '\n'), Remote))
    return inputError("no remote '" + Remote + "'; give --remote one of " +
                      join(split(Remotes, '\n'), ", "));
  ASSIGN_OR_RETURN(std::string Url,
                   Repository.query({"remote", "get-url", "--", Remote}));
  if (!StringRef(Url).contains(':'))
    return (Repository.folder() / Url).lexically_normal().string();
  // Everyone who can read the run can read its URL, so it holds no password.
  return Regex("^(https?://)[^/]*@").sub("\\1", Url);
}

/// The nearest ancestor of \p Revision that \p Remote has, or the commit
/// itself.
Expected<std::string> pushedAncestor(const GitRepository &Repository,
                                     const v1::Revision &Revision,
                                     const std::string &Remote) {
  // A clone of one release tag has no remote-tracking branch.
  for (const std::string &Pushed :
       {"--remotes=" + Remote, std::string("--tags=llvmorg-*")}) {
    ASSIGN_OR_RETURN(
        const std::string Unpushed,
        Repository.output({"rev-list", "--topo-order", "--boundary",
                           Revision.commit(), "--not", Pushed}));
    if (Unpushed.empty())
      return Revision.commit();
    for (StringRef Commit : split(Unpushed, '\n'))
      if (Commit.consume_front("-"))
        return Commit.str();
  }
  ASSIGN_OR_RETURN(const bool Shallow, isShallow(Repository));
  return inputError(
      "'" + Revision.label() + "' shares no commit with " + Remote + "; " +
      (Shallow ? "run `git fetch --unshallow " + Remote + "`" : "push it") +
      ", or name another --remote");
}

} // namespace

Expected<bool> hasLlvmTests(const GitRepository &Repository) {
  const auto Clone = expectedToOptional(openCheckout(Repository.folder()));
  if (!Clone)
    return false;
  ASSIGN_OR_RETURN(const auto Tree,
                   Clone->Repository.resolve("HEAD:llvm/test/CodeGen"));
  return Tree.has_value();
}

Expected<std::vector<std::string>> commitsOf(const SubmissionOptions &Options) {
  constexpr size_t MaxCommits = 200;
  ASSIGN_OR_RETURN(const Checkout Clone, openCheckout(Options.Repo));
  ASSIGN_OR_RETURN(const v1::Revision Head,
                   headOf(Clone.Repository, Options.Head));
  ASSIGN_OR_RETURN(const v1::Revision Base,
                   baseOf(Clone.Repository, Options, Head));
  ASSIGN_OR_RETURN(
      const std::string Listed,
      Clone.Repository.query({"rev-list", "--first-parent", "--reverse",
                              "--abbrev-commit", "--abbrev=12",
                              Base.commit() + ".." + Head.commit()}));
  std::vector<std::string> Commits;
  if (!Listed.empty())
    for (const StringRef Commit : split(Listed, '\n'))
      Commits.push_back(Commit.str());
  if (Commits.empty() || Commits.size() > MaxCommits)
    return inputError("'" + Head.label() + "' has " + Twine(Commits.size()) +
                      " commits of its own; choose a --base that leaves 1 to " +
                      Twine(MaxCommits));
  return Commits;
}

Error setRevisions(const SubmissionOptions &Options, Draft &Result) {
  ASSIGN_OR_RETURN(const Checkout Clone, openCheckout(Options.Repo));
  const GitRepository &Repository = Clone.Repository;
  v1::GitSource &Source = *Result.Submission.mutable_source();
  v1::Revision &Head = *Source.mutable_head(), &Base = *Source.mutable_base();
  const std::string Needed =
      Options.BaseLlc.empty() ? "llvm/lib/CodeGen" : "llvm/test/CodeGen";
  ASSIGN_OR_RETURN(Head, headOf(Repository, Options.Head));
  // Only a branch has newer states. A detached HEAD is unrelated to the last
  // one.
  ASSIGN_OR_RETURN(
      const std::string Ref,
      Repository.query({"rev-parse", "--verify", "--symbolic-full-name",
                        "--end-of-options",
                        Options.Head.empty() ? "HEAD" : Options.Head}));
  if (Ref.starts_with("refs/"))
    Result.Series = toText(Ref);
  RETURN_IF_ERROR(checkIsLlvm(Repository, Head, Needed));
  ASSIGN_OR_RETURN(Base, baseOf(Repository, Options, Head));
  RETURN_IF_ERROR(checkIsLlvm(Repository, Base, Needed));
  ASSIGN_OR_RETURN(const unsigned CommitCount,
                   countCommits(Repository, Base.commit(), Head.commit()));
  Source.set_commit_count(CommitCount);
  if (Options.Base.empty() && CommitCount)
    RETURN_IF_ERROR(checkBaseVersion(Repository, Source, Result.Notes));

  ASSIGN_OR_RETURN(std::string Url, remoteUrl(Repository, Options.Remote));
  Source.set_repository(Url.empty() ? Repository.folder().string() : Url);

  const auto &Scratch = Clone.Scratch;
  std::string BaseTree = Base.commit(), HeadTree = Head.commit();
  if (!Options.Patch.empty()) {
    ASSIGN_OR_RETURN(HeadTree, Scratch->patched(Head.commit(), Options.Patch));
    Head.set_label(Head.label() + " with " +
                   (Options.Patch == "-"
                        ? "a patch"
                        : toText(Path(Options.Patch).filename().string())));
  } else if (Options.Head.empty() && Clone.HasWorkingTree) {
    ASSIGN_OR_RETURN(const auto Edited, Scratch->workingTree());
    if (Edited) {
      HeadTree = *Edited;
      Head.set_label(Head.label() + " with uncommitted changes");
    }
  }
  if (BaseTree == HeadTree && Options.BaseLlc.empty() &&
      Options.BaseArgs == Options.HeadArgs)
    Result.Notes.push_back("base and head are the same revision");

  for (const auto &[Revision, Tree] :
       {std::pair(&Base, BaseTree), std::pair(&Head, HeadTree)}) {
    if (!Url.empty()) {
      ASSIGN_OR_RETURN(std::string Pushed,
                       pushedAncestor(Repository, *Revision, Options.Remote));
      if (Pushed != Revision->commit())
        Revision->set_label(Revision->label() + ", unpushed");
      Revision->set_commit(Pushed);
    }
    ASSIGN_OR_RETURN(std::string Patch,
                     Scratch->patchBetween(Revision->commit(), Tree));
    if (!Patch.empty())
      Revision->set_patch_digest(Result.attach(std::move(Patch)));
  }
  return Error::success();
}

} // namespace regbench::cli
