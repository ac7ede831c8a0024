// The files of a revision, straight from git's objects.

#ifndef REGBENCH_WORKERS_SUITES_GITFILES_H
#define REGBENCH_WORKERS_SUITES_GITFILES_H

#include "support/GitObjects.h"
#include "workers/suites/TestFiles.h"

#include <map>

namespace regbench {

class GitFiles : public TestFiles {
public:
  explicit GitFiles(SourceTree Source)
      : Source(std::move(Source)), Objects(this->Source.Repository) {}

  llvm::Expected<std::optional<TestFile>>
  read(llvm::StringRef Name, llvm::StringRef ContentId = "") override;

  /// The id of a folder's tree. Empty if there is no such folder.
  llvm::Expected<std::string> folderId(llvm::StringRef Folder);

  /// The content id of each file under \p Folder, by its path.
  llvm::Expected<std::map<std::string, std::string>>
  list(llvm::StringRef Folder);

private:
  SourceTree Source;
  GitObjects Objects;
};

} // namespace regbench

#endif
