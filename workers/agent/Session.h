// What all of a worker's slots share while they work on one run.

#ifndef REGBENCH_WORKERS_AGENT_SESSION_H
#define REGBENCH_WORKERS_AGENT_SESSION_H

#include "regbench/v1/task.pb.h"
#include "support/cache/Eviction.h"
#include "workers/agent/BaseRunCache.h"
#include "workers/agent/MeasurementStore.h"
#include "workers/agent/Reach.h"
#include "workers/suites/Suites.h"
#include "workers/toolchain/Toolchain.h"
#include "workers/triage/Triage.h"

#include <list>

namespace regbench {

enum class BuildConfig {
  Timed,
  /// With assertions and line tables, if the session has such a build.
  Checked
};

struct Session {
  Compiler &getCompiler(v1::Side Side, BuildConfig Config) const {
    return *(Config == BuildConfig::Checked && Checked[Side] ? Checked
                                                             : Compilers)[Side];
  }

  bool hasAssertionsEverywhere() const {
    return Suites.Toolchain.has_assertions_baseline();
  }

  /// Keep what the session uses from being evicted.
  Descriptor StatePin, SharedPin;
  CompilerPair Compilers;
  /// As in a Toolchain.
  CompilerPair Checked;
  std::function<llvm::Error(const std::stop_token &)> BuildCheckedBase;
  decltype(Toolchain::ProvideTool) ProvideTool;
  decltype(Toolchain::FindLines) FindLines;
  PassAliases Aliases;
  std::vector<SourceEdit> Edits;
  LineTrace Trace;
  /// Whether the timed compilers or their flags differ.
  bool SidesDiffer = false;
  /// Whether a case can run a change without entering a changed function.
  bool ChecksEveryCase = false;
  /// The checks that the head has passed. Null where nothing stored may answer.
  std::unique_ptr<MeasurementStore> CheckStore;
  /// The flags that the submission adds.
  PerSide<std::vector<std::string>> Flags;
  /// Null where nothing stored may answer.
  PerSide<std::shared_ptr<MeasurementStore>> Stores;
  /// Null where nothing stored may answer.
  std::shared_ptr<BaseRunCache> BaseRuns;
  /// Null where nothing may be inferred.
  std::unique_ptr<Reach> Changes;
  /// Equal for sessions of one submitter that differ at most in their flags and
  /// cases.
  std::string ProbeKey;
  v1::Environment Environment;
  SuiteContext Suites;
  std::unique_ptr<Triage> Triager;
};

/// What this machine can measure in, with the best counter first.
/// Their digests change with the host toolchain.
std::vector<v1::Environment> offeredEnvironments();

/// The one of them that \p Task asks for.
llvm::Expected<v1::Environment> selectEnvironment(const v1::Task &Task);

/// How a worker with the folder \p State builds, given \p Options.
ToolchainOptions buildOptions(const Path &State, ToolchainOptions Options);

/// The sessions of the runs that were worked on last. Any thread may call it.
class Sessions {
public:
  /// \p Building is complete but for its folder.
  Sessions(Path State, ToolchainOptions Building,
           uint64_t MaxCacheBytes = DefaultCacheBytes)
      : State(std::move(State)), Building(std::move(Building)),
        MaxCacheBytes(MaxCacheBytes) {}

  const Path &getStateDirectory() const { return State; }

  /// Makes the next obtain for the run of \p Task open a new session. With
  /// \p WithSources, that session fetches the repository again.
  void discard(const v1::Task &Task, bool WithSources = false);

  /// Closes the sessions that no slot is using, and evicts from the caches.
  void closeIdle();

  /// Builds the task's compilers if need be, or waits while another slot does.
  llvm::Expected<std::shared_ptr<Session>> obtain(const v1::Task &Task,
                                                  const BuildProgress &Progress,
                                                  const std::stop_token &Stop);

  /// Runs a BuildTask, which needs no session.
  llvm::Expected<std::string> compileBatch(const v1::Task &Task,
                                           const std::stop_token &Stop) const;

private:
  struct Entry {
    std::string Key;
    std::mutex Opening;
    std::shared_ptr<Session> Opened;
  };

  void evictCaches() const;
  /// Sets the base's store and cache of \p S, which sessions of the latest base
  /// \p Key share.
  llvm::Error openBaseStores(const std::string &Key, Session &S);
  std::shared_ptr<Entry> entryFor(const v1::Task &Task);
  llvm::Expected<std::shared_ptr<Session>> open(const v1::Task &Task,
                                                const BuildProgress &Progress,
                                                const std::stop_token &Stop);

  const Path State;
  const ToolchainOptions Building;
  const uint64_t MaxCacheBytes;
  std::mutex Mutex;
  /// Most recently used first.
  std::list<std::shared_ptr<Entry>> Entries;
  std::string LatestBaseKey;
  std::shared_ptr<BaseRunCache> LatestBaseRuns;
  /// An open store does not see what other processes add, so it ends with its
  /// sessions.
  std::weak_ptr<MeasurementStore> LatestBaseStore;
};

} // namespace regbench

#endif
