#include "workers/suites/GitFiles.h"

#include "support/Error.h"

using namespace llvm;

namespace regbench {

Expected<std::optional<TestFile>> GitFiles::read(StringRef Name,
                                                 StringRef ContentId) {
  ASSIGN_OR_RETURN(GitObjects::Object Found,
                   Objects.fetch(ContentId.empty()
                                     ? Source.Tree + ":" + Name.str()
                                     : ContentId.str()));
  if (Found.Type.empty() && isContainedPath(Name)) {
    // git reports a corrupted object as missing too, but still lists it.
    ASSIGN_OR_RETURN(const auto Listed,
                     Source.Repository.listFiles(Source.Tree, Name.str()));
    if (!ContentId.empty() || Listed.contains(Name.str()))
      return createError(v1::ERROR_CODE_CACHE_CORRUPTED,
                         "the repository lacks " + Name +
                             "; check it with `git fsck`");
  }
  if (Found.Type != "blob")
    return std::nullopt;
  return TestFile{Name.str(), std::move(Found.Id), std::move(Found.Content)};
}

Expected<std::string> GitFiles::folderId(StringRef Folder) {
  ASSIGN_OR_RETURN(const GitObjects::Object Found,
                   Objects.fetch(Source.Tree + ":" + Folder.str()));
  return Found.Type == "tree" ? Found.Id : "";
}

Expected<std::map<std::string, std::string>> GitFiles::list(StringRef Folder) {
  return Source.Repository.listFiles(Source.Tree, Folder.str() + "/");
}

} // namespace regbench
