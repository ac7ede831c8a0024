// The settings of a user's Ninja build of LLVM. Nothing here writes to it.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_BASELINE_BUILDDIRECTORY_H
#define REGBENCH_WORKERS_TOOLCHAIN_BASELINE_BUILDDIRECTORY_H

#include "workers/toolchain/plan/Commands.h"

namespace regbench::toolchain {

class BuildDirectory {
public:
  /// An InputError names what makes \p Directory unusable.
  static llvm::Expected<BuildDirectory> open(const Path &Directory);

  /// As CMake spells it in the build's commands.
  const Path &getPath() const { return Directory; }
  /// The directory above llvm/.
  const Path &getSourceRoot() const { return SourceRoot; }
  const std::vector<std::string> &getTargets() const { return Targets; }
  bool isOptimized() const { return getValue("CMAKE_BUILD_TYPE") != "Debug"; }

  /// Configures any revision in a workspace as this directory is configured.
  std::vector<std::string> createCMakeCommand(const HostToolchain &Host) const;
  /// \p Host with the directory's compiler in place of clang.
  llvm::Expected<std::shared_ptr<const HostToolchain>>
  deriveHost(const HostToolchain &Host) const;

  /// Runs the directory's own Ninja there, as a dry run.
  llvm::Expected<CommandResult>
  runNinja(llvm::ArrayRef<std::string> Args) const;
  /// The commands that make \p Target, as Ninja prints them. Empty if it is
  /// unknown.
  llvm::Expected<std::string> listCommands(const std::string &Target) const;
  /// Those commands with the paths of a workspace.
  CommandGraph parseCommands(llvm::StringRef Commands) const;

private:
  struct CacheEntry {
    std::string Type;
    std::string Value;
  };
  std::string getValue(const std::string &Name) const;

  Path Directory, SourceRoot;
  std::vector<std::string> Targets;
  std::map<std::string, CacheEntry> Entries;
};

/// An optimized build of llc directly in \p Repository, or in its llvm/ or
/// build/, whose source is that repository.
std::optional<Path> findBuildDirectory(const Path &Repository);

} // namespace regbench::toolchain

#endif
