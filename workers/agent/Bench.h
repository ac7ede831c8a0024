// One slot's working folder and running compilers, for one session.

#ifndef REGBENCH_WORKERS_AGENT_BENCH_H
#define REGBENCH_WORKERS_AGENT_BENCH_H

#include "workers/agent/Session.h"

namespace regbench {

/// Used by one thread.
class Bench {
public:
  static llvm::Expected<std::unique_ptr<Bench>>
  create(std::shared_ptr<Session> Shared, const Path &Folder);

  /// Changes to the session \p Next if it uses the same probes, which keeps
  /// their translations. False if it does not.
  llvm::Expected<bool> adoptSession(std::shared_ptr<Session> Next);

  Session &session() const { return *Shared; }
  Stage &stage() const { return *Inputs; }
  const Path &folder() const { return Folder; }
  /// Sets what observes and stops the build of a tool for the current task.
  void setTaskContext(BuildProgress TaskProgress, std::stop_token TaskStop) {
    Progress = std::move(TaskProgress);
    Stop = std::move(TaskStop);
  }

  /// A probe on \p Which. It lasts until the next call.
  llvm::Expected<Probe *> probe(Compiler &Which, unsigned Layout,
                                llvm::StringRef ProfiledRow,
                                bool FiltersVerifier = false);

private:
  llvm::Error createStage();

  std::shared_ptr<Session> Shared;
  /// The first session, which owns what the options of the probes point to.
  std::shared_ptr<const Session> ProbeOwner;
  Path Folder;
  BuildProgress Progress;
  std::stop_token Stop;
  std::unique_ptr<Stage> Inputs;
  /// Most recently used first.
  std::list<std::pair<ProbeOptions, std::unique_ptr<Probe>>> Probes;
};

} // namespace regbench

#endif
