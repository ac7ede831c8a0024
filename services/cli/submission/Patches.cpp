#include "services/cli/submission/Patches.h"

#include "services/cli/submission/PatchFile.h"
#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
namespace fs = std::filesystem;

namespace regbench::cli {

static Error tooLarge(const Twine &What, const Twine &Remedy) {
  return inputError(What + " more than " + Twine(MaxPatchBytes >> 20) +
                    " MiB; " + Remedy);
}

Expected<std::unique_ptr<ScratchRepository>>
ScratchRepository::create(const GitRepository &Repository) {
  ASSIGN_OR_RETURN(ScratchFolder Folder, ScratchFolder::create());
  std::unique_ptr<ScratchRepository> Scratch(
      new ScratchRepository(Repository, std::move(Folder)));
  ASSIGN_OR_RETURN(const Path Objects, Scratch->ownPath("objects"));
  RETURN_IF_ERROR(writeFile(Scratch->Folder / "objects/info/alternates",
                            Objects.string() + "\n"));
  return Scratch;
}

// Each of the settings keeps git from writing to the repository, or from
// running a program of its own.
ScratchRepository::ScratchRepository(GitRepository Repository,
                                     ScratchFolder Directory)
    : Repository(std::move(Repository)), Folder(std::move(Directory)),
      Overlay(this->Repository.folder(),
              {"core.splitIndex=false", "core.fsmonitor=false",
               "core.hooksPath=/dev/null", "gc.auto=0",
               "maintenance.auto=false", "fetch.writeCommitGraph=false"},
              {"GIT_INDEX_FILE=" + (Folder / "index").string(),
               "GIT_OBJECT_DIRECTORY=" + (Folder / "objects").string()}) {}

Expected<Path> ScratchRepository::ownPath(const std::string &Name) const {
  ASSIGN_OR_RETURN(std::string Found,
                   Repository.output({"rev-parse", "--git-path", Name}));
  return fs::absolute(Repository.folder() / StringRef(Found).rtrim('\n').str());
}

Expected<std::string> ScratchRepository::writeTree() const {
  ASSIGN_OR_RETURN(std::string Tree,
                   commandOutput(git({"write-tree", "--missing-ok"})));
  return StringRef(Tree).trim().str();
}

Error ScratchRepository::checkUntrackedSize() const {
  ASSIGN_OR_RETURN(std::string Files,
                   commandOutput(git({"ls-files", "-z", "--others",
                                      "--exclude-standard", "--", "llvm"})));
  uint64_t Bytes = 0;
  for (StringRef File : split(Files, '\0')) {
    std::error_code Unreadable;
    const uint64_t Size =
        fs::file_size(Repository.folder() / File.str(), Unreadable);
    Bytes += Unreadable ? 0 : Size;
    if (Bytes > MaxPatchBytes)
      return tooLarge("untracked files such as " + File + " come to",
                      "have git ignore them, or name a commit with --head");
  }
  return Error::success();
}

Expected<std::optional<std::string>> ScratchRepository::workingTree() {
  ASSIGN_OR_RETURN(const Path Index, ownPath("index"));
  std::error_code Code;
  ASSIGN_OR_RETURN(
      const std::string IsSparse,
      Overlay.query({"config", "--type=bool", "core.sparseCheckout"}));
  const bool HasLlvm = fs::exists(Repository.folder() / "llvm", Code);
  if (!fs::exists(Index, Code) || (!HasLlvm && IsSparse != "true"))
    return std::nullopt; // Nothing is checked out.

  // The copy saves reading every file. Git trusts an entry only if it is older
  // than the index, so the copy keeps the index's time.
  const auto Written = fs::last_write_time(Index, Code);
  if (fs::copy_file(Index, Folder / "index", Code))
    fs::last_write_time(Folder / "index", Written, Code);
  if (Code)
    return systemError("copy " + Index.string(), Code);

  RETURN_IF_ERROR(checkUntrackedSize());
  RETURN_IF_ERROR(
      commandOutput(git({"add", "--sparse", "--update"})).takeError());
  if (HasLlvm)
    RETURN_IF_ERROR(
        commandOutput(git({"add", "--sparse", "--", "llvm"})).takeError());
  ASSIGN_OR_RETURN(std::string Tree, writeTree());
  ASSIGN_OR_RETURN(const auto Committed, Overlay.resolve("HEAD^{tree}"));
  if (Tree == Committed)
    return std::nullopt;
  return Tree;
}

Expected<std::string> ScratchRepository::patched(const std::string &Commit,
                                                 const Path &File) {
  RETURN_IF_ERROR(applyPatchFile(Overlay, Commit, File));
  return writeTree();
}

Expected<std::string> ScratchRepository::patchBetween(const std::string &From,
                                                      const std::string &To) {
  if (From == To)
    return "";
  ASSIGN_OR_RETURN(CommandResult Diff,
                   runCommand(git({"diff-tree", "-r", "--patch", "--binary",
                                   "--full-index", From, To})));
  if (!Diff.succeeded())
    return createMissingObjectError(Overlay, describeGitFailure(Diff));
  std::string Patch = std::move(Diff.Stdout);
  if (Patch.size() > MaxPatchBytes)
    return tooLarge("the changes that workers cannot fetch come to",
                    "commit and push them");
  return Patch;
}

} // namespace regbench::cli
