#include "workers/toolchain/host/HostToolchain.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "support/Process.h"
#include "workers/toolchain/Release.h"
#include "workers/toolchain/cache/Cache.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

#include <mutex>
#include <set>

using namespace llvm;
using namespace std::chrono;
namespace fs = std::filesystem;

namespace regbench::toolchain {
namespace {

constexpr seconds QueryTimeout(60);
constexpr seconds RetryInterval(2);

/// Collects the files of a toolchain.
class Resolver {
public:
  Expected<HostToolchain> resolve();

  /// The toolchain is current while none of these changes.
  std::vector<Path> WatchedFiles = {"/var/lib/dpkg/status"};

private:
  Expected<Path> findProgram(const Path &Name);
  Error addProgram(const Path &Program);
  Error resolveCMake();
  Error resolveCxxLibrary();
  Error resolveClang();
  Error addHeaders();
  void addMount(const Path &File);

  HostToolchain Host;
  std::set<Path> HashedFiles;
};

Expected<std::string> queryPackages(StringRef Format,
                                    ArrayRef<std::string> Packages) {
  Command Query{.Args = {"/usr/bin/dpkg-query", "--show", "-f", Format.str()}};
  append_range(Query.Args, Packages);
  return commandOutput(Query);
}

void Resolver::addMount(const Path &File) {
  WatchedFiles.push_back(File);
  if (!isSystemPath(File) && !is_contained(Host.Mounts, File))
    Host.Mounts.push_back(File);
}

Expected<Path> Resolver::findProgram(const Path &Name) {
  const ErrorOr<std::string> Program = sys::findProgramByName(Name.native());
  if (!Program || !sys::fs::can_execute(*Program))
    return failure("cannot find the program " + Name.string());
  WatchedFiles.emplace_back(*Program);
  std::error_code Code;
  return fs::canonical(*Program, Code);
}

Error Resolver::addProgram(const Path &Program) {
  addMount(Program);
  HashedFiles.insert(Program);
  ASSIGN_OR_RETURN(const auto Libraries, listSharedLibraries(Program));
  for (const Path &Library : Libraries) {
    addMount(Library);
    // The other libraries, such as libcurl, do not affect what is built.
    if (Regex("^lib(LLVM|clang|lld)").match(Library.filename().native()))
      HashedFiles.insert(Library);
  }
  return Error::success();
}

Error Resolver::resolveCMake() {
  // The program on PATH may be a launcher, so CMake reports its own location.
  ASSIGN_OR_RETURN(const Path Launcher, findProgram("cmake"));
  ASSIGN_OR_RETURN(
      const std::string Output,
      commandOutput(
          {.Args = {WatchedFiles.back(), "-P", "/dev/stdin"},
           .Input = "message(STATUS \"${CMAKE_COMMAND}\\n${CMAKE_ROOT}\")",
           .Timeout = QueryTimeout}));
  const auto [Program, Root] = StringRef(Output).substr(3).rtrim().split('\n');
  if (Root.empty())
    return failure(Launcher.string() + " is not CMake");
  Host.CMake = Program.str();
  addMount(Root.str());
  return addProgram(Host.CMake);
}

Error Resolver::resolveCxxLibrary() {
  // Debian makes clang depend on the libstdc++ that built the whole release.
  ASSIGN_OR_RETURN(const std::string Dependencies,
                   queryPackages("${Depends}", {"clang-22"}));
  SmallVector<StringRef> Match;
  if (!Regex("libstdc\\+\\+-([0-9]+)-dev").match(Dependencies, &Match))
    return failure("the package clang-22 names no libstdc++ version");
  Host.GccDirectory =
      Path("/usr/lib/gcc") / LIBRARY_ARCHITECTURE / Match[1].str();

  ASSIGN_OR_RETURN(const auto Libraries,
                   listSharedLibraries(releaseTools() / "llc"));
  for (const Path &Library : Libraries) {
    if (!Regex("^lib(stdc\\+\\+|gcc_s)\\.").match(Library.filename().native()))
      continue;
    WatchedFiles.push_back(Library);
    HashedFiles.insert(Library);
    if (!isSystemPath(Library))
      Host.RuntimeLibraries.push_back(Library);
  }
  return Error::success();
}

Error Resolver::resolveClang() {
  const char *Override = std::getenv("REGBENCH_CLANG_DIR");
  const Path Directory = Override ? fs::absolute(Override) : releaseTools();
  ASSIGN_OR_RETURN(const Path Clang, findProgram(Directory / "clang"));
  Host.ClangDirectory = Clang.parent_path();
  for (const char *Name : {"clang", "clang++", "clang-scan-deps", "ld.lld"}) {
    RETURN_IF_ERROR(findProgram(Host.ClangDirectory / Name).takeError());
    RETURN_IF_ERROR(addProgram(Host.ClangDirectory / Name));
  }
  return addHeaders();
}

Error Resolver::addHeaders() {
  Command Preprocess{.Args = {Host.ClangDirectory / "clang++", "-E", "-v",
                              "-xc++", "/dev/null"},
                     .InheritEnvironment = false,
                     .Timeout = QueryTimeout};
  append_range(Preprocess.Args, Host.getCompilerFlags());
  ASSIGN_OR_RETURN(const CommandResult Result, runCommand(Preprocess));
  if (const StringRef Log = StringRef(Result.Stderr).trim();
      !Result.succeeded())
    return failure(Preprocess.Args.front() +
                   " fails: " + Log.substr(Log.rfind('\n') + 1));
  const StringRef SearchList = StringRef(Result.Stderr)
                                   .split("<...> search starts here:\n")
                                   .second.split("\nEnd of search list")
                                   .first;
  for (const StringRef Line : split(SearchList, '\n')) {
    // The versions of the system's packages cover the other directories.
    if (!Line.contains("/c++/") && !Line.contains("/clang/"))
      continue;
    const Path Directory = Path(Line.trim().str()).lexically_normal();
    addMount(Directory);
    std::error_code Code;
    for (fs::recursive_directory_iterator It(Directory, Code), End; It != End;
         It.increment(Code))
      if (It->is_regular_file(Code))
        HashedFiles.insert(It->path());
  }
  return Error::success();
}

Expected<HostToolchain> Resolver::resolve() {
  RETURN_IF_ERROR(resolveCMake());
  ASSIGN_OR_RETURN(Host.Ninja, findProgram("ninja"));
  RETURN_IF_ERROR(addProgram(Host.Ninja));
  RETURN_IF_ERROR(resolveCxxLibrary());
  RETURN_IF_ERROR(resolveClang());

  std::vector<std::string> Parts = Host.getCMakeCommand();
  ASSIGN_OR_RETURN(
      Parts.emplace_back(),
      queryPackages("${Package} ${Version}\n", {"llvm-22-dev", "libc6-dev"}));
  ASSIGN_OR_RETURN(
      Parts.emplace_back(),
      ContentStore(getSharedCacheRoot()).computeDigest(to_vector(HashedFiles)));
  Host.Digest = digestOfParts(Parts);
  return std::move(Host);
}

} // namespace

std::vector<std::string> HostToolchain::getCompilerFlags() const {
  return {"--no-default-config", "--gcc-install-dir=" + GccDirectory.string()};
}

std::vector<std::string> HostToolchain::getLinkCommand() const {
  std::vector<std::string> Args = CustomDriver;
  if (Args.empty()) {
    append_values(Args, ClangDirectory / "clang++",
                  "--ld-path=" + (ClangDirectory / "ld.lld").string());
    append_range(Args, getCompilerFlags());
  } else {
    append_values(Args, "-B" + ClangDirectory.string(), "-fuse-ld=lld");
  }
  return Args;
}

std::vector<std::string> HostToolchain::getCMakeCommand() const {
  std::vector<std::string> Args = {
      CMake,
      "-GNinja",
      "-DCMAKE_MAKE_PROGRAM=" + Ninja.string(),
      "-DCMAKE_C_COMPILER=" + (ClangDirectory / "clang").string(),
      "-DCMAKE_CXX_COMPILER=" + (ClangDirectory / "clang++").string(),
      "-DCMAKE_CXX_SCAN_FOR_MODULES=OFF"};
  for (const std::string Language : {"ASM", "C", "CXX"})
    Args.push_back("-DCMAKE_" + Language +
                   "_FLAGS=" + join(getCompilerFlags(), " "));
  return Args;
}

Expected<std::shared_ptr<const HostToolchain>> getHostToolchain() {
  static std::mutex Mutex;
  static std::shared_ptr<const HostToolchain> Cached;
  static std::vector<Path> WatchedFiles;
  static std::string StatusDigest, ErrorMessage;
  static steady_clock::time_point RetryTime;

  const std::lock_guard Lock(Mutex);
  if (Cached ? computeStatusDigest(WatchedFiles) != StatusDigest
             : steady_clock::now() >= RetryTime) {
    Resolver Files;
    Expected<HostToolchain> Host = Files.resolve();
    Cached = Host ? std::make_shared<HostToolchain>(std::move(*Host)) : nullptr;
    ErrorMessage = toString(Host.takeError());
    WatchedFiles = std::move(Files.WatchedFiles);
    StatusDigest = computeStatusDigest(WatchedFiles);
    RetryTime = steady_clock::now() + RetryInterval;
    if (Cached)
      setSandboxLibraries(Cached->RuntimeLibraries);
  }
  if (!Cached)
    return createError(v1::ERROR_CODE_WORKER_TOOLCHAIN,
                       "the host toolchain is broken: " + toText(ErrorMessage));
  return Cached;
}

} // namespace regbench::toolchain
