#include "workers/toolchain/host/BuildTool.h"

#include "support/Bytes.h"
#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench::toolchain {

/// A tool removes its partial output, so a failed write can leave this much.
constexpr uint64_t MaxOutputBytes = uint64_t(256) << 20;
constexpr size_t MaxLogBytes = 16384;

Expected<CommandResult> runBuildTool(const HostToolchain &Host,
                                     std::vector<std::string> Args,
                                     const Path &Directory, SandboxView View,
                                     const std::stop_token &Stop) {
  constexpr std::chrono::hours Timeout(1);
  // Huge pages make clang about 8% faster.
  constexpr const char *Allocator =
      "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x4000000:"
      "glibc.malloc.tcache_count=4000";
  append_range(View.Readable, Host.Mounts);
  View.Readable.push_back(Directory);
  return runCommand({.Args = std::move(Args),
                     .Folder = Directory,
                     .Environment = {"PATH=/usr/bin:/bin", "LC_ALL=C",
                                     "CCACHE_DISABLE=1", Allocator},
                     .InheritEnvironment = false,
                     .View = std::move(View),
                     .Timeout = Timeout,
                     .Stop = Stop});
}

/// The first diagnostic of \p Log, followed by all of it.
static std::string summarizeLog(StringRef Log) {
  StringRef Diagnostic = Log.split('\n').first;
  for (const StringRef Line : split(Log, '\n'))
    if (Line.contains("error:") || Line.starts_with("CMake Error")) {
      Diagnostic = Line;
      break;
    }
  return Diagnostic.str() + (Diagnostic == Log ? "" : "\n" + Log.str());
}

Error createBuildError(v1::Side Side, const Twine &Summary,
                       const CommandResult &Result, const Path &Directory) {
  if (!Result.TimedOut && isSentFromOutside(Result.Status.Signal))
    return failure("a build tool was killed; the machine may be out of memory");
  RETURN_IF_ERROR(checkFreeSpace(Directory, MaxOutputBytes));

  // Paths are shown as they are in the repository.
  const StringRef Log = StringRef(Result.Stderr).trim().take_front(MaxLogBytes);
  const std::string Cause =
      Result.TimedOut
          ? "a step of the build took over an hour"
          : summarizeLog(toText(join(split(Log, "src/llvm/"), "llvm/")));
  if (Side == v1::SIDE_HEAD)
    return createError(v1::ERROR_CODE_HEAD_BUILD_FAILED,
                       Summary + "; fix this and try again: " + Cause);
  return createError(Side == v1::SIDE_BASE ? v1::ERROR_CODE_BASE_BUILD_FAILED
                                           : v1::ERROR_CODE_WORKER_TOOLCHAIN,
                     Summary + ": " + Cause);
}

} // namespace regbench::toolchain
