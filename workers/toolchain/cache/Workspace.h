// The directory in which build commands run, and the reuse of their results.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_CACHE_WORKSPACE_H
#define REGBENCH_WORKERS_TOOLCHAIN_CACHE_WORKSPACE_H

#include "support/Error.h"
#include "workers/toolchain/Toolchain.h"
#include "workers/toolchain/cache/Cache.h"
#include "workers/toolchain/cache/RemoteResults.h"
#include "workers/toolchain/host/HostToolchain.h"
#include "workers/toolchain/source/Snapshot.h"

namespace regbench::toolchain {

/// A command whose result follows from its arguments and the files it reads.
struct Action {
  /// In an argument, stands for a new folder that takes the outputs.
  static constexpr llvm::StringLiteral Out = "@OUT@";
  /// Where the command has to list the files that it read, as make does.
  static constexpr llvm::StringLiteral DepFile = "@OUT@/read.d";
  /// Of an output with this name, only the digest is kept.
  static constexpr llvm::StringLiteral DigestOnly = "digest-only";

  std::vector<std::string> Args;
  /// Names the program if the branch built it.
  std::string ProgramDigest;
  /// The path of the plan's unit or generator that this action belongs to.
  std::string Step;
  /// For a compilation with a precompiled header, that header's source text, or
  /// PreambleHeader.
  llvm::StringRef PrecompiledHeader;
};

class PrecompiledHeaders;

/// An Action failed on a revision's files.
class StepError : public llvm::ErrorInfo<StepError, CodedError> {
public:
  static inline char ID;

  StepError(const CodedError &Cause, std::string Step)
      : ErrorInfo(Cause.getCode(), Cause.message()), Step(std::move(Step)) {}

  std::string Step;
};

/// One checkout, which is moved from revision to revision when a command has to
/// run. A folder has one Workspace at a time; others wait in open().
class Workspace {
public:
  static llvm::Expected<Workspace>
  open(const ToolchainOptions &Options,
       std::shared_ptr<const HostToolchain> Host, BuildProgress Progress,
       std::stop_token Stop);

  /// Results that follow from the files of one of \p Snapshots go to the shared
  /// tier.
  void setSharedSnapshots(std::vector<const Snapshot *> Snapshots) {
    SharedSnapshots = std::move(Snapshots);
  }

  /// The results of other workers, and those to hand on to them.
  RemoteResults &getRemoteResults() const { return *Remote; }

  /// For each action, the digests of its outputs by name. Those that are not
  /// cached run in parallel. If one fails, the error is a StepError. A large
  /// batch of
  /// compilations may instead end in BuildDelegated.
  llvm::Expected<std::vector<FileIds>> perform(const Snapshot &Files,
                                               llvm::ArrayRef<Action> Actions,
                                               llvm::StringRef Activity);

  /// Runs \p Step even if its result is cached.
  llvm::Error repeatAction(const Snapshot &Files, const Action &Step);

  /// Whether perform would answer \p Step from the cache.
  bool isCached(const Snapshot &Files, const Action &Step) const {
    return !findInputs(Files, Step).empty();
  }
  /// The files that the cached result of \p Step depends on. Empty if none is.
  std::vector<std::string> findInputs(const Snapshot &Files,
                                      const Action &Step) const;
  /// Whether \p Step has a cached result for any revision.
  bool hasEverRun(const Action &Step) const;

  /// Fills src/ and build/ with exactly these files.
  llvm::Error checkOut(const Snapshot &Files);
  /// ERROR_CODE_CACHE_CORRUPTED unless every file of the checkout is intact.
  llvm::Error verifyAllFiles(const Snapshot &Files) const;

  /// Runs a command on the checkout. It may write only to \p Output, a
  /// directory of the workspace.
  llvm::Expected<CommandResult> runTool(std::vector<std::string> Args,
                                        const Path &Output) const;
  /// The standard output of such a command, which has to succeed on \p Files.
  llvm::Expected<std::string> run(const Snapshot &Files,
                                  std::vector<std::string> Args,
                                  const Path &Output) const;

  /// A cache key that also covers the host toolchain.
  std::string keyOf(std::vector<std::string> Parts) const;

  /// Cached outputs, unless any of their blobs is gone.
  std::optional<FileIds> findResult(llvm::StringRef Key) const;
  llvm::Error addResult(Tier Where, llvm::StringRef Key,
                        const FileIds &Outputs) const;

  /// Shared if all of \p Inputs are as in one of the shared snapshots.
  Tier tierOf(const Snapshot &Files, llvm::ArrayRef<std::string> Inputs) const;

  void report(llvm::StringRef Activity, uint64_t Done = 0,
              uint64_t Total = 0) const {
    Progress(Activity, Done, Total);
  }

  const Path &folder() const { return Folder; }
  const Cache &cache() const { return Store; }
  unsigned jobs() const { return std::max(Options.Jobs, 1U); }
  const ToolchainOptions &getOptions() const { return Options; }
  const HostToolchain &getHost() const { return *Host; }
  std::shared_ptr<const HostToolchain> shareHost() const { return Host; }

private:
  explicit Workspace(const Path &Folder) : Store(Folder) {}

  std::string keyOf(const Action &What) const;
  llvm::Expected<std::optional<FileIds>> lookupResult(const Snapshot &Files,
                                                      const Action &Step) const;
  llvm::Error storeResult(Tier Level, const ActionResult &Entry) const;
  llvm::Expected<std::vector<std::string>>
  runAction(const Snapshot &Files, const Action &Step,
            const std::string &Output, const PrecompiledHeaders &Headers) const;
  llvm::Expected<FileIds> execute(const Snapshot &Files, const Action &What,
                                  size_t Number,
                                  const PrecompiledHeaders &Headers) const;

  Cache Store;
  Path Folder;
  Descriptor Lock;
  std::shared_ptr<const HostToolchain> Host;
  ToolchainOptions Options;
  std::unique_ptr<RemoteResults> Remote;
  BuildProgress Progress;
  std::stop_token Stop;
  std::vector<const Snapshot *> SharedSnapshots;
};

} // namespace regbench::toolchain

#endif
