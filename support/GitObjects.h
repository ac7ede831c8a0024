// Reads many objects of one repository.

#ifndef REGBENCH_SUPPORT_GITOBJECTS_H
#define REGBENCH_SUPPORT_GITOBJECTS_H

#include "support/Git.h"

namespace regbench {

/// Keeps one `git cat-file --batch` running, from the first read on. Used by
/// one thread at a time.
class GitObjects {
public:
  struct Object {
    std::string Id;
    /// Empty if there is no such object.
    std::string Type;
    std::string Content;
  };

  explicit GitObjects(GitRepository Repository)
      : Repository(std::move(Repository)) {}

  /// \p Name is an id, or such as "TREE:PATH".
  llvm::Expected<Object> fetch(const std::string &Name);

private:
  llvm::Expected<Object> ask(const std::string &Name);
  llvm::Error start();

  GitRepository Repository;
  std::optional<Process> Git;
  Descriptor Channel;
};

} // namespace regbench

#endif
