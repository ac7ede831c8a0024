#include "workers/toolchain/source/Sources.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "support/cache/Manifest.h"
#include "workers/toolchain/source/Snapshot.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace regbench::toolchain {
namespace {

constexpr const char *IndexName = "patch-index";
/// A failed fetch removes its partial pack, which can be this large.
constexpr uint64_t MinFreeBytes = uint64_t(512) << 20;

Path getMirrorPath(const ToolchainOptions &Options, StringRef Origin) {
  return Options.Folder / "repositories" / digestOf(Origin);
}

/// A bare repository that borrows a local repository's objects, or holds what
/// was fetched from a remote one.
class Mirror {
public:
  Mirror(std::string Origin, const ToolchainOptions &Options,
         const std::stop_token &Stop)
      : Origin(std::move(Origin)), Options(Options), Stop(Stop),
        Git(GitRepository::openBare(getMirrorPath(Options, this->Origin))) {}

  /// Records the files that the mirror has gained.
  ~Mirror();

  Error open();
  Expected<SourceTree> treeOf(const v1::Revision &Revision);
  Expected<SourceTree> obtainCommit(const std::string &Commit) {
    v1::Revision Revision;
    Revision.set_commit(Commit);
    return treeOf(Revision);
  }
  /// \p Tree with the diff of \p Sources.
  Expected<SourceTree> applyDiff(const std::string &Tree,
                                 const SourcePair &Sources, StringRef Commit);

private:
  bool isLocal() const { return Path(Origin).is_absolute(); }
  Error fetch(const std::string &Commit);
  Error inheritPromisorRemote();
  Error fetchMissingFiles(const std::string &Tree);
  Error createFetchError(const CommandResult &Result) const;
  Expected<std::string> patched(const std::string &Tree,
                                const std::string &PatchDigest);
  /// Gives the id of \p Tree with \p Patch, or the error that \p OnConflict
  /// makes of git's message.
  Expected<std::string>
  applyPatch(const std::string &Tree, StringRef Patch,
             ArrayRef<std::string> Flags,
             function_ref<Error(const std::string &)> OnConflict);
  Error missing(StringRef Commit) const {
    return inputError("there is no commit " + Commit + " in " + Origin +
                      "; push or fetch it there first");
  }

  std::string Origin;
  const ToolchainOptions &Options;
  std::stop_token Stop;
  GitRepository Git;
  Descriptor Lock;
  /// Where the objects that a local partial clone lacks are fetched from.
  std::string PromisorUrl;
};

Mirror::~Mirror() {
  // Without a new manifest, the next user at worst creates the mirror again.
  if (Lock && !errorToBool(removeAll(Git.folder() / IndexName)))
    consumeError(writeManifest(Git.folder()));
}

Error Mirror::open() {
  const Path &Folder = Git.folder();
  ASSIGN_OR_RETURN(Lock, Git.lockAsMirror());
  if (!isLocal())
    // A fetch that was killed leaves this behind.
    return removeAll(Folder / "shallow.lock");
  ASSIGN_OR_RETURN(
      CommandResult Objects,
      runCommand(GitRepository(Origin).command(
          {"rev-parse", "--path-format=absolute", "--git-path", "objects"})));
  if (!Objects.succeeded())
    return inputError("cannot read the repository " + Origin + " (" +
                      describeGitFailure(Objects) +
                      "); name a git checkout of LLVM");
  if (const Path Alternates = Folder / "objects/info/alternates";
      expectedToOptional(readFile(Alternates)) != Objects.Stdout)
    RETURN_IF_ERROR(writeFileAtomically(Alternates, Objects.Stdout));
  return inheritPromisorRemote();
}

/// Makes the mirror of a partial clone a partial clone of the same remote, so
/// that missing objects are fetched into the mirror.
Error Mirror::inheritPromisorRemote() {
  const GitRepository Clone(Origin);
  ASSIGN_OR_RETURN(const std::string Entries,
                   Clone.query({"config", "--get-regexp", "--type=bool",
                                "^remote\\..*\\.promisor$"}));
  for (StringRef Remote : split(Entries, '\n')) {
    if (!Remote.consume_front("remote.") ||
        !Remote.consume_back(".promisor true"))
      continue;
    ASSIGN_OR_RETURN(PromisorUrl,
                     Clone.query({"remote", "get-url", "--", Remote.str()}));
    if (!PromisorUrl.contains(':'))
      PromisorUrl = Path(Origin) / PromisorUrl;
    Git = GitRepository::openBare(
        Git.folder(),
        {"gc.auto=0", "maintenance.auto=false",
         "fetch.negotiationAlgorithm=noop",
         "remote.promisor.url=" + PromisorUrl, "remote.promisor.promisor=true",
         "remote.promisor.partialCloneFilter=blob:none"});
    break;
  }
  return Error::success();
}

Error Mirror::createFetchError(const CommandResult &Result) const {
  RETURN_IF_ERROR(checkFreeSpace(Git.folder(), MinFreeBytes));
  return createError(v1::ERROR_CODE_REMOTE_UNAVAILABLE,
                     "cannot fetch from " + Origin + " (" +
                         describeGitFailure(Result) +
                         "); check the URL, the network and git's credentials");
}

/// git would fetch them one at a time.
Error Mirror::fetchMissingFiles(const std::string &Tree) {
  ASSIGN_OR_RETURN(auto Files, listBuildFiles({Git, Tree}));
  ASSIGN_OR_RETURN(auto Tests, Git.listFiles(Tree, {"llvm/test/CodeGen"}));
  Files.merge(Tests);
  ASSIGN_OR_RETURN(const std::string Objects,
                   Git.output({"rev-list", "--objects", "--missing=print",
                               "--quiet", Tree}));
  StringSet<> Missing;
  for (const StringRef Line : split(Objects, '\n'))
    Missing.insert(Line.substr(1));
  std::string Ids;
  for (const std::string &Id : make_second_range(Files))
    if (Missing.erase(Id))
      Ids += Id + '\n';
  if (Ids.empty())
    return Error::success();
  ASSIGN_OR_RETURN(
      const CommandResult Result,
      Git.fetch({"--filter=blob:none", "--stdin", "promisor"}, Stop, Ids));
  if (Result.succeeded())
    return Error::success();
  return createMissingObjectError(GitRepository(Origin),
                                  describeGitFailure(Result));
}

Error Mirror::fetch(const std::string &Commit) {
  const auto Fetch = [&] {
    return Git.fetch({"--depth=1", "--no-auto-gc", "--end-of-options", Origin,
                      Commit + ":refs/commits/" + Commit},
                     Stop);
  };
  ASSIGN_OR_RETURN(CommandResult Result, Fetch());
  if (Result.succeeded())
    return Error::success();
  if (Result.TimedOut)
    return createFetchError(Result);

  // The commit is missing only if a remote that answers refuses it again.
  Command Ping = Git.command({"ls-remote", "--end-of-options", Origin, "HEAD"});
  Ping.Timeout = getFetchTimeout();
  Ping.Stop = Stop;
  ASSIGN_OR_RETURN(const CommandResult Reply, runCommand(Ping));
  if (!Reply.succeeded())
    return createFetchError(Result);
  ASSIGN_OR_RETURN(Result, Fetch());
  if (Result.succeeded())
    return Error::success();
  if (Result.TimedOut)
    return createFetchError(Result);
  RETURN_IF_ERROR(checkFreeSpace(Git.folder(), MinFreeBytes));
  return inputError("cannot fetch commit " + Commit + " from " + Origin + " (" +
                    describeGitFailure(Result) + "); push it there first");
}

Expected<std::string> Mirror::patched(const std::string &Tree,
                                      const std::string &PatchDigest) {
  const std::string Ref = "refs/patched/" + digestOfParts({Tree, PatchDigest});
  ASSIGN_OR_RETURN(auto Known, Git.resolve(Ref + "^{tree}"));
  if (Known)
    return *Known;

  ASSIGN_OR_RETURN(const std::string Saved, Options.FetchBlob(PatchDigest));
  ASSIGN_OR_RETURN(
      std::string Result,
      applyPatch(Tree, cleanPatch(Saved), {}, [&](const std::string &Cause) {
        return !PromisorUrl.empty()
                   ? createMissingObjectError(GitRepository(Origin), Cause)
                   : inputError("the patch does not apply (" + Cause +
                                "); make it against the submitted commit");
      }));
  RETURN_IF_ERROR(Git.output({"update-ref", Ref, Result}).takeError());
  return Result;
}

Expected<SourceTree> Mirror::applyDiff(const std::string &Tree,
                                       const SourcePair &Sources,
                                       StringRef Commit) {
  ASSIGN_OR_RETURN(const std::string Diff,
                   Git.output({"diff-tree", "-p", "--binary", "--full-index",
                               Sources.Base.Tree, Sources.Head.Tree}));
  if (Diff.empty())
    return SourceTree{Git, Tree};
  ASSIGN_OR_RETURN(
      std::string Result,
      applyPatch(Tree, Diff, {"--3way"}, [&](const std::string &Cause) {
        return inputError("the branch's diff does not apply to the baseline " +
                          Commit.take_front(10) + " (" + Cause +
                          "); leave out --apply-to-baseline");
      }));
  return SourceTree{Git, std::move(Result)};
}

Expected<std::string>
Mirror::applyPatch(const std::string &Tree, StringRef Patch,
                   ArrayRef<std::string> Flags,
                   function_ref<Error(const std::string &)> OnConflict) {
  const Path Index = Git.folder() / IndexName;
  RETURN_IF_ERROR(removeAll(Index.string() + ".lock"));
  const auto WithIndex = [&](ArrayRef<std::string> Args, StringRef Input = "") {
    Command Result = Git.command(Args);
    Result.Environment.push_back("GIT_INDEX_FILE=" + Index.string());
    Result.Input = Input;
    return Result;
  };

  RETURN_IF_ERROR(commandOutput(WithIndex({"read-tree", Tree})).takeError());
  std::vector<std::string> Apply = {"apply", "--cached", "--whitespace=nowarn"};
  append_range(Apply, Flags);
  ASSIGN_OR_RETURN(const CommandResult Applied,
                   runCommand(WithIndex(Apply, Patch)));
  if (!Applied.succeeded())
    return OnConflict(describeGitFailure(Applied));
  ASSIGN_OR_RETURN(std::string Written,
                   commandOutput(WithIndex({"write-tree", "--missing-ok"})));
  RETURN_IF_ERROR(removeAll(Index));
  return StringRef(Written).trim().str();
}

Expected<SourceTree> Mirror::treeOf(const v1::Revision &Revision) {
  const std::string &Commit = Revision.commit();
  if (Commit.size() != 40 || !all_of(Commit, isHexDigit))
    return inputError("'" + Commit +
                      "' is not a commit id; give all 40 digits of a SHA-1");
  ASSIGN_OR_RETURN(auto Tree, Git.resolve(Commit + "^{tree}"));
  if (!Tree && !isLocal()) {
    RETURN_IF_ERROR(fetch(Commit));
    ASSIGN_OR_RETURN(Tree, Git.resolve(Commit + "^{tree}"));
  }
  if (!Tree)
    return missing(Commit);
  if (!Revision.patch_digest().empty()) {
    ASSIGN_OR_RETURN(Tree, patched(*Tree, Revision.patch_digest()));
  }
  ASSIGN_OR_RETURN(auto Project, Git.resolve(*Tree + ":llvm"));
  if (!Project)
    return inputError(Origin + " is not an LLVM tree: it has no llvm/ folder; "
                               "name a checkout of llvm-project");
  if (!PromisorUrl.empty())
    RETURN_IF_ERROR(fetchMissingFiles(*Tree));
  return SourceTree{Git, *Tree};
}

} // namespace

Expected<SourcePair> obtainSources(const v1::GitSource &Source,
                                   const ToolchainOptions &Options,
                                   const std::stop_token &Stop) {
  Mirror Repository(Source.repository(), Options, Stop);

  RETURN_IF_ERROR(Repository.open());
  ASSIGN_OR_RETURN(SourceTree Base, Repository.treeOf(Source.base()));
  ASSIGN_OR_RETURN(SourceTree Head, Repository.treeOf(Source.head()));
  return SourcePair{Base, Head};
}

Expected<std::string> findNearestCommit(const v1::GitSource &Source,
                                        const SourceTree &Base,
                                        ArrayRef<std::string> Commits,
                                        const ToolchainOptions &Options,
                                        const std::stop_token &Stop) {
  Mirror Repository(Source.repository(), Options, Stop);
  RETURN_IF_ERROR(Repository.open());
  std::pair<size_t, std::string> Nearest = {SIZE_MAX, ""};
  for (const std::string &Commit : Commits) {
    Expected<SourceTree> Candidate = Repository.obtainCommit(Commit);
    if (!Candidate) {
      // A baseline can be of another repository.
      RETURN_IF_ERROR(
          handleErrors(Candidate.takeError(), [](const InputError &) {}));
      continue;
    }
    ASSIGN_OR_RETURN(const std::string Files,
                     Base.Repository.output({"diff-tree", "-r", "--name-only",
                                             Base.Tree, Candidate->Tree, "--",
                                             "llvm/include", "llvm/lib"}));
    Nearest = std::min(Nearest, {StringRef(Files).count('\n'), Commit});
  }
  return Nearest.second;
}

Expected<SourcePair> applyToCommit(const v1::GitSource &Source,
                                   const SourcePair &Sources,
                                   const std::string &Commit,
                                   const ToolchainOptions &Options,
                                   const std::stop_token &Stop) {
  Mirror Repository(Source.repository(), Options, Stop);
  RETURN_IF_ERROR(Repository.open());
  ASSIGN_OR_RETURN(SourceTree Base, Repository.obtainCommit(Commit));
  ASSIGN_OR_RETURN(SourceTree Head,
                   Repository.applyDiff(Base.Tree, Sources, Commit));
  return SourcePair{Base, Head};
}

} // namespace regbench::toolchain

Error regbench::discardSources(const v1::Submission &Submission,
                               const ToolchainOptions &Options) {
  return removeManifest(
      toolchain::getMirrorPath(Options, Submission.source().repository()));
}
