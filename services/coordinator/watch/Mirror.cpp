#include "services/coordinator/watch/Mirror.h"
#include "support/Bytes.h"
#include "support/Error.h"
#include "support/Sleep.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <fcntl.h>
#include <sys/file.h>

using namespace llvm;

namespace regbench {

static Path getMirrorPath(const CoordinatorOptions &Options) {
  const Path Root = Options.StateDirectory.empty()
                        ? cacheRoot()
                        : std::filesystem::absolute(Options.StateDirectory);
  return Root / "watched" / digestOfParts(Options.Remotes);
}

Mirror::Mirror(const CoordinatorOptions &Options)
    : Options(Options), Git(GitRepository::openBare(getMirrorPath(Options),
                                                    {"gc.autoDetach=false"})) {}

/// Creates the repository if need be, and opens the lock file of remote \p
/// Name.
Expected<Descriptor> Mirror::openRemoteLock(const std::string &Name) const {
  ASSIGN_OR_RETURN(const Descriptor RepositoryLock,
                   lockCachedDirectory(Git.folder()));
  if (!sys::fs::exists((Git.folder() / "HEAD").native())) {
    evictCache(Git.folder().parent_path(), Options.MaxCacheBytes);
    RETURN_IF_ERROR(createFolder(Git.folder()));
    RETURN_IF_ERROR(
        Git.output({"init", "--quiet", "--bare", "--template="}).takeError());
  }
  return openFile(Git.folder() / (Name + ".lock"), O_RDWR | O_CREAT);
}

Error Mirror::fetchRefs(size_t Remote, const std::string &Name,
                        const std::stop_token &Stop) const {
  ASSIGN_OR_RETURN(const Descriptor Lock, openRemoteLock(Name));
  while (true) {
    ASSIGN_OR_RETURN(const bool Locked, tryLock(Lock, LOCK_EX, Name));
    if (Locked)
      break;
    if (!sleepFor(std::chrono::milliseconds(50), Stop))
      return failure("another fetch is in progress");
  }

  const std::string Prefix = "refs/remotes/" + Name + "/";
  std::vector<std::string> Destinations = {Prefix};
  std::vector<std::string> Args = {"--prune", "--filter=tree:0", Name,
                                   "+refs/heads/perf/*:" + Prefix + "perf/*"};
  if (Remote == 0) {
    Destinations.emplace_back("refs/tags");
    append_values(Args, std::string("+refs/heads/main:") + Main,
                  "+refs/heads/release/*:" + Prefix + "release/*",
                  "+refs/tags/llvmorg-*:refs/tags/llvmorg-*");
  }
  // A fetch that was killed leaves locks on the refs that it was writing.
  std::error_code Ignored;
  for (const std::string &Directory : Destinations)
    for (const auto &Entry : std::filesystem::recursive_directory_iterator(
             Git.folder() / Directory, Ignored))
      if (Entry.path().extension() == ".lock")
        RETURN_IF_ERROR(removeAll(Entry.path()));

  // These settings keep concurrent fetches from writing the configuration.
  const auto WithRemote = GitRepository::openBare(
      Git.folder(), {"gc.autoDetach=false",
                     "remote." + Name + ".url=" + Options.Remotes[Remote],
                     "remote." + Name + ".promisor=true",
                     "remote." + Name + ".partialCloneFilter=tree:0"});
  ASSIGN_OR_RETURN(const CommandResult Result, WithRemote.fetch(Args, Stop));
  if (Result.succeeded())
    return Error::success();
  if (!Result.TimedOut) {
    ASSIGN_OR_RETURN(const CommandResult Check,
                     runCommand(Git.command({"rev-list", "--all", "--quiet"})));
    if (!Check.succeeded())
      RETURN_IF_ERROR(removeAll(Git.folder()));
  }
  return failure(describeGitFailure(Result));
}

Expected<std::map<std::string, std::string>>
Mirror::fetch(size_t Remote, const std::stop_token &Stop) const {
  const std::string Name = "r" + utostr(Remote);
  const std::string Prefix = "refs/remotes/" + Name + "/";
  if (Error E = fetchRefs(Remote, Name, Stop))
    return failure("cannot watch " + Options.Remotes[Remote] + ": " +
                   toString(std::move(E)));

  ASSIGN_OR_RETURN(
      const std::string Refs,
      Git.output({"for-each-ref", "--format=%(objectname) %(refname:lstrip=3)",
                  Prefix + "perf"}));
  std::map<std::string, std::string> Branches;
  for (const StringRef Line : split(Refs, '\n'))
    if (const auto [Commit, Branch] = Line.split(' '); !Branch.empty())
      Branches[toText(Branch)] = Commit;
  return Branches;
}

} // namespace regbench
