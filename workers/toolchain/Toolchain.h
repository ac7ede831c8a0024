// Turns a submission into two compilers.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_TOOLCHAIN_H
#define REGBENCH_WORKERS_TOOLCHAIN_TOOLCHAIN_H

#include "regbench/v1/run.pb.h"
#include "regbench/v1/submission.pb.h"
#include "regbench/v1/task.pb.h"
#include "support/Blobs.h"
#include "support/Git.h"
#include "support/Rows.h"
#include "support/Sides.h"
#include "workers/toolchain/Compiler.h"
#include "workers/toolchain/impact/ChangedLines.h"
#include "workers/toolchain/impact/FunctionLines.h"

#include <functional>
#include <map>
#include <memory>
#include <stop_token>

#include "llvm/ADT/StringMap.h"

namespace regbench {

using CompilerPair = PerSide<std::shared_ptr<Compiler>>;

/// Where the base's llc, under layout 0, differs from the head's.
struct CodeChanges {
  /// For the address of each recompiled function, whether it counts as changed.
  /// The addresses do not depend on the head.
  std::map<uint64_t, bool> Functions;
  /// Whether a run has to enter one of those for the sides to differ.
  bool Complete = false;
};

/// Receives the progress of a task. Each callback may be empty.
struct BuildProgress {
  std::function<void(llvm::StringRef Activity, uint64_t Done, uint64_t Total)>
      OnActivity;
  std::function<void(const v1::BuildEstimate &)> OnEstimate;

  std::function<void(const v1::Reduction &)> OnCheckpoint;

  void operator()(llvm::StringRef Activity, uint64_t Done = 0,
                  uint64_t Total = 0) const {
    if (OnActivity)
      OnActivity(Activity, Done, Total);
  }
};

/// How much the profile of each function, by mangled name, calls for its lines.
using FunctionWeights = llvm::StringMap<double>;

struct Toolchain {
  v1::ToolchainInfo Info;
  CompilerPair Timed;
  /// The same revisions with line tables and, unless the submission declines
  /// them, assertions. They are never timed. Null if no unit is affected.
  CompilerPair Checked;
  /// If set, it has to succeed before the checked base is used. Only its first
  /// call builds. Any thread may call it.
  std::function<llvm::Error(const std::stop_token &)> BuildCheckedBase;
  std::vector<SourceEdit> Edits;
  /// Those edits in the checked head.
  LineTrace Trace;
  /// Filled in on request.
  CodeChanges Changes;
  /// The folder of the opt, FileCheck and other tools that RUN lines name.
  Path Tools;
  /// Set unless the release supplies the tools. It builds one into that
  /// directory, unless it is there or the base cannot build it. Any thread may
  /// call it.
  std::function<llvm::Error(llvm::StringRef Name, const BuildProgress &,
                            const std::stop_token &)>
      ProvideTool;
  /// Compiles the few recompiled units that matter most again, with line
  /// tables.
  /// Empty for prebuilt compilers.
  std::function<llvm::Expected<PerSide<FunctionLines>>(const FunctionWeights &,
                                                       const std::stop_token &)>
      FindLines;
  PassAliases Aliases;
  /// Both revisions with their patches applied, if a repository was given.
  std::optional<SourcePair> Sources;
};

struct ToolchainOptions {
  /// Holds everything that is built. Several processes may share it.
  Path Folder;
  unsigned Jobs = 1;
  BlobFetcher FetchBlob;
  /// If set, what is compiled is handed on to other workers through it.
  BlobStorer StoreBlob;
  /// What another worker built for the submission, which is then fetched.
  v1::ToolchainInfo Planned;
  /// What the coordinator offers to a PrepareTask.
  v1::PrepareTask Preparation;
  /// A whole C++ program to compile for each side. See Compiler::companion.
  std::string Companion;
  bool FindChanges = false;
};

/// Ends a build whose next compilations are left to the fleet. It occurs only
/// if ToolchainOptions::Preparation allows it.
class BuildDelegated : public llvm::ErrorInfo<BuildDelegated> {
public:
  static inline char ID;
  explicit BuildDelegated(v1::BuildRequest Request)
      : Request(std::move(Request)) {}
  void log(llvm::raw_ostream &OS) const override {
    OS << "the build is delegated";
  }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  v1::BuildRequest Request;
};

/// Runs a part of a delegated build, and gives the task's results_digest.
llvm::Expected<std::string> executeBuildTask(const v1::Submission &Submission,
                                             const v1::BuildTask &Task,
                                             const ToolchainOptions &Options,
                                             const std::stop_token &Stop);

/// Compiles every unit of llc for the base of \p Submission, and also with
/// assertions unless it declines them. Gives the baselines, which are none if
/// the release serves that base.
llvm::Expected<std::vector<v1::BaselineInfo>>
buildBaselines(const v1::Submission &Submission,
               const ToolchainOptions &Options, const BuildProgress &Progress,
               const std::stop_token &Stop);

/// Makes the next obtainToolchain fetch the repository of \p Submission again.
llvm::Error discardSources(const v1::Submission &Submission,
                           const ToolchainOptions &Options);

/// Builds the submission's compilers, or finds them already built. It never
/// writes to the submission's repository. What is wrong with the submission is
/// an InputError. ERROR_CODE_HEAD_BUILD_FAILED means that the base passes the
/// failed step; the caller still has to rule out the host toolchain.
llvm::Expected<Toolchain> obtainToolchain(const v1::Submission &Submission,
                                          const ToolchainOptions &Options,
                                          const BuildProgress &Progress,
                                          const std::stop_token &Stop);

} // namespace regbench

#endif
