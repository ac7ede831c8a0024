// Trees and patches for changes that are in no commit.

#ifndef REGBENCH_SERVICES_CLI_SUBMISSION_PATCHES_H
#define REGBENCH_SERVICES_CLI_SUBMISSION_PATCHES_H

#include "support/Git.h"

#include <memory>

namespace regbench::cli {

/// The user's repository with a temporary index and object folder laid over
/// it, so that git can make trees without writing to it.
class ScratchRepository {
public:
  static llvm::Expected<std::unique_ptr<ScratchRepository>>
  create(const GitRepository &Repository);

  /// For every command on the repository, since in a partial clone even a query
  /// can fetch objects.
  const GitRepository &getOverlay() const { return Overlay; }

  /// The tree of the tracked files as they are on disk, and of the files under
  /// llvm/ that are neither tracked nor ignored. Nothing if that is HEAD's.
  llvm::Expected<std::optional<std::string>> workingTree();

  /// The tree of \p Commit with the patch in \p File applied.
  llvm::Expected<std::string> patched(const std::string &Commit,
                                      const Path &File);

  /// A patch from one commit or tree to another. Empty if they are equal.
  llvm::Expected<std::string> patchBetween(const std::string &From,
                                           const std::string &To);

private:
  ScratchRepository(GitRepository Repository, ScratchFolder Directory);

  Command git(llvm::ArrayRef<std::string> Args) const {
    return Overlay.command(Args);
  }
  llvm::Expected<Path> ownPath(const std::string &Name) const;
  llvm::Expected<std::string> writeTree() const;
  llvm::Error checkUntrackedSize() const;

  GitRepository Repository;
  ScratchFolder Folder;
  GitRepository Overlay;
};

} // namespace regbench::cli

#endif
