#include "workers/toolchain/Release.h"

#include "support/Error.h"

using namespace llvm;

namespace regbench::toolchain {

Path releaseTools() { return Path(RELEASE_PREFIX) / "bin"; }

Path releaseArchive(StringRef Name) {
  return Path(RELEASE_PREFIX) / "lib" / Name.str();
}

Expected<SourceTree> releaseSource() {
  const GitRepository Repository(cacheRoot() / "llvm-release");
  ASSIGN_OR_RETURN(
      std::string Installed,
      commandOutput({.Args = {"dpkg-query", "--show", "-f",
                              "${source:Version}\n", "llvm-22-dev"}}));
  ASSIGN_OR_RETURN(auto Tree, Repository.resolve("refs/heads/main^{tree}"));
  if (!Tree || expectedToOptional(readFile(Repository.folder() /
                                           "debian-version")) != Installed)
    return inputError("the installed LLVM's source is not in " +
                      Repository.folder().string() + "; run `regbench setup`");
  return SourceTree{Repository, *Tree};
}

Expected<SourceTree> obtainReleaseSource(const BuildProgress &Progress,
                                         const std::stop_token &Stop) {
  if (auto Present = expectedToOptional(releaseSource()))
    return std::move(*Present);
  Progress("Downloading and unpacking the installed LLVM's source", 0, 0);
  RETURN_IF_ERROR(
      commandOutput(
          {.Args = {installRoot() / "lib/regbench/llvm-source"}, .Stop = Stop})
          .takeError());
  return releaseSource();
}

} // namespace regbench::toolchain
