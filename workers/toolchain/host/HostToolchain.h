// The programs and libraries that build LLVM on this machine.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_HOST_HOSTTOOLCHAIN_H
#define REGBENCH_WORKERS_TOOLCHAIN_HOST_HOSTTOOLCHAIN_H

#include "support/Files.h"

#include <memory>
#include <vector>

namespace regbench::toolchain {

struct HostToolchain {
  /// Has clang, clang++, clang-scan-deps and ld.lld.
  Path ClangDirectory;
  Path CMake;
  Path Ninja;
  /// The GCC installation whose C++ library the release was built with.
  Path GccDirectory;
  /// What these programs read outside the system's directories.
  std::vector<Path> Mounts;
  /// The C++ runtime libraries that a linked program loads, if they are outside
  /// the system's directories.
  std::vector<Path> RuntimeLibraries;
  /// Covers the paths and contents of the above, and the versions of the
  /// release and of the system's libraries. It is part of every cache key.
  std::string Digest;
  /// Set if a build directory's compiler replaces clang: that compiler, with
  /// the flags that select its runtime libraries.
  std::vector<std::string> CustomDriver;
  bool IsGcc = false;

  /// Makes clang use GccDirectory, and ignore its configuration files.
  std::vector<std::string> getCompilerFlags() const;

  /// The start of a CMake command that configures a build with this toolchain.
  std::vector<std::string> getCMakeCommand() const;
  /// The start of a command that links a program with lld.
  std::vector<std::string> getLinkCommand() const;
};

/// CMake and Ninja come from PATH. clang comes from $REGBENCH_CLANG_DIR, or
/// else from the release. The result is resolved again when one of its files
/// changes, and any error is ERROR_CODE_WORKER_TOOLCHAIN. Any thread may call
/// it.
llvm::Expected<std::shared_ptr<const HostToolchain>> getHostToolchain();

} // namespace regbench::toolchain

#endif
