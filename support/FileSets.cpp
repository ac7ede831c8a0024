#include "support/FileSets.h"

#include "regbench/v1/measurement.pb.h"
#include "support/Error.h"

using namespace llvm;
namespace fs = std::filesystem;

namespace regbench {

void addFile(v1::FileSet &Files, const std::string &Name, std::string Content,
             bool Executable) {
  v1::FileSet::File &File = *Files.add_files();
  File.set_path(Name);
  File.set_content(std::move(Content));
  File.set_executable(Executable);
}

Error checkPaths(const v1::FileSet &Files) {
  for (const v1::FileSet::File &File : Files.files())
    if (!isContainedPath(File.path()))
      return inputError("a file's path leaves its folder: " + File.path());
  return Error::success();
}

Error writeFiles(const v1::FileSet &Files, const Path &Folder) {
  RETURN_IF_ERROR(checkPaths(Files));
  for (const v1::FileSet::File &File : Files.files()) {
    RETURN_IF_ERROR(writeFile(Folder / File.path(), File.content()));
    std::error_code Code;
    if (File.executable())
      fs::permissions(Folder / File.path(), fs::perms::owner_exec,
                      fs::perm_options::add, Code);
    if (Code)
      return systemError("make " + File.path() + " executable", Code);
  }
  return Error::success();
}

} // namespace regbench
