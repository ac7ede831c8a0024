// What a user's build directory holds, and from which file contents it was
// made.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_BASELINE_BUILDOUTPUTS_H
#define REGBENCH_WORKERS_TOOLCHAIN_BASELINE_BUILDOUTPUTS_H

#include "workers/toolchain/baseline/BuildDirectory.h"

#include "llvm/ADT/StringMap.h"

#include <deque>
#include <mutex>

namespace regbench::toolchain {

/// Each output is examined once, so all the builds of a run get the same
/// answers even if the user builds meanwhile. It is used under a workspace's
/// lock.
class BuildOutputs {
public:
  using Timestamp = std::pair<time_t, long>;

  /// A file of the source tree or of the build directory.
  struct Input {
    /// As in a Snapshot.
    std::string Name;
    std::string ContentId;
    /// The last change of its inode, which no tool can backdate.
    Timestamp ChangeTime;
  };

  /// An object file, a precompiled header or the main output of a TableGen run.
  struct Output {
    /// The flags that can change the result.
    std::vector<std::string> Flags;
    /// What it read when it was last made.
    std::vector<const Input *> Inputs;
    /// Whether Flags and the present contents of Inputs made it.
    bool IsCurrent = false;
    Timestamp ChangeTime;
    bool HasDebugInfo = false;

    /// Whether it is what \p Args would make of \p Files.
    bool matches(llvm::ArrayRef<std::string> Args, const Snapshot &Files) const;
  };

  explicit BuildOutputs(BuildDirectory Directory);

  const BuildDirectory &getDirectory() const { return Directory; }

  /// Examines the outputs that \p Program needs.
  llvm::Error examineProgram(const std::string &Program);
  /// \p Name is as in a ProgramPlan. Null if it is not examined or was never
  /// made.
  const Output *findOutput(const std::string &Name) const;
  /// \p File is absolute, or relative to the build directory. Null for a file
  /// outside both trees.
  const Input *readInput(llvm::StringRef File);
  /// The time at which the TableGen that made the output \p Name was linked.
  Timestamp getToolTime(const std::string &Name) const {
    return ToolTimes.lookup(Name);
  }

  /// Copies the current object \p Name into \p Store, and gives its digest.
  /// Empty if the object has changed since it was examined. Any thread may call
  /// it.
  llvm::Expected<std::string> importObject(const std::string &Name,
                                           const Cache &Store) const;
  /// Copies the files of the current TableGen run \p Name into \p Store. Empty
  /// if one has changed since the directory was opened.
  llvm::Expected<FileIds> importGeneratedFiles(const std::string &Name,
                                               const Cache &Store);

private:
  llvm::Error
  readDependencies(const std::map<std::string, llvm::StringRef> &Commands);

  const BuildDirectory Directory;
  Timestamp OpenTime;
  std::set<std::string> ExaminedPrograms;
  std::map<std::string, Output> Outputs;
  llvm::StringMap<Timestamp> ToolTimes;
  std::deque<Input> Inputs;
  llvm::StringMap<const Input *> InputsByPath;
  mutable std::mutex Mutex;
  mutable llvm::StringMap<std::string> ImportedObjects;
};

} // namespace regbench::toolchain

#endif
