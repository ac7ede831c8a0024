// Runs git on one repository.

#ifndef REGBENCH_SUPPORT_GIT_H
#define REGBENCH_SUPPORT_GIT_H

#include "support/Process.h"

#include <map>

namespace regbench {

class GitRepository {
public:
  /// \p Folder is a working tree, a folder inside one, or a bare repository.
  /// Every command gets the `git -c` \p Settings and the \p Environment
  /// entries.
  explicit GitRepository(Path Folder, std::vector<std::string> Settings = {},
                         std::vector<std::string> Environment = {})
      : Folder(std::move(Folder)), Settings(std::move(Settings)),
        Environment(std::move(Environment)) {}

  /// The bare repository \p Directory. If that is corrupted, git fails instead
  /// of searching for a repository above it, which could be the user's.
  static GitRepository openBare(Path Directory,
                                std::vector<std::string> Settings = {}) {
    return GitRepository(std::move(Directory), std::move(Settings),
                         {"GIT_DIR=."});
  }

  const Path &folder() const { return Folder; }

  /// A git command that never prompts, and never refreshes the user's index.
  Command command(llvm::ArrayRef<std::string> Args) const;

  /// The output of a git command that has to succeed.
  llvm::Expected<std::string> output(llvm::ArrayRef<std::string> Args,
                                     llvm::StringRef Input = "") const;

  /// The output without its final newline. Empty if the command fails.
  llvm::Expected<std::string> query(llvm::ArrayRef<std::string> Args) const;

  /// Runs `git fetch` with \p Args. It is killed if it reports no progress for
  /// getFetchTimeout().
  llvm::Expected<CommandResult> fetch(llvm::ArrayRef<std::string> Args,
                                      const std::stop_token &Stop,
                                      llvm::StringRef Input = "") const;

  /// The object id that \p Name, such as "main^{commit}", stands for. Nothing
  /// if there is no such object.
  llvm::Expected<std::optional<std::string>>
  resolve(llvm::StringRef Name) const;

  /// The id of each regular file under \p Folders of \p Tree, by its path.
  llvm::Expected<std::map<std::string, std::string>>
  listFiles(const std::string &Tree, llvm::ArrayRef<std::string> Folders) const;

  /// Makes the directory an empty bare repository, unless it is one that
  /// matches its manifest. The descriptor keeps every other caller waiting.
  llvm::Expected<Descriptor> lockAsMirror() const;

private:
  Path Folder;
  std::vector<std::string> Settings;
  std::vector<std::string> Environment;
};

/// $REGBENCH_FETCH_TIMEOUT seconds, by default 120.
std::chrono::seconds getFetchTimeout();

/// The error for objects that \p Repository lacks, as \p Cause describes. It
/// names the git command that obtains them.
llvm::Error createMissingObjectError(const GitRepository &Repository,
                                     const llvm::Twine &Cause);

/// One line on why a git command failed.
std::string describeGitFailure(const CommandResult &Result);

/// A patch as git wrote it, however it has been saved since.
std::string cleanPatch(llvm::StringRef Saved);

/// The files of one revision.
struct SourceTree {
  GitRepository Repository;
  /// The id of the root tree.
  std::string Tree;
};

struct SourcePair {
  SourceTree Base;
  SourceTree Head;
};

} // namespace regbench

#endif
