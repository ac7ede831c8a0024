// One of a worker's places to carry out a task, with its own working folder.

#ifndef REGBENCH_WORKERS_AGENT_SLOT_H
#define REGBENCH_WORKERS_AGENT_SLOT_H

#include "support/Error.h"
#include "workers/agent/Bench.h"

namespace regbench {

/// Used by one thread.
class Slot {
public:
  /// Takes the first folder under \p Root that no other slot has, in any
  /// process.
  static llvm::Expected<Slot> claim(const Path &Root, Sessions &Shared);

  /// Whatever goes wrong is a TaskFailure in the result.
  v1::TaskResult carryOut(const v1::Task &Task, const BuildProgress &Progress,
                          const std::stop_token &Stop);

  /// Ends the compilers that are kept running between tasks.
  void rest() { Place.reset(); }

  /// The same, and also closes the sessions that no slot is using.
  void releaseResources();

private:
  Slot(Sessions &Shared, Path Folder, Descriptor Lock)
      : Shared(Shared), Folder(std::move(Folder)), Lock(std::move(Lock)) {}

  llvm::Error attempt(const v1::Task &Task, const BuildProgress &Progress,
                      const std::stop_token &Stop, v1::TaskResult &Result);

  ErrorDetails diagnose(const v1::Task &Task, ErrorDetails Failure,
                        const std::stop_token &Stop) const;

  Sessions &Shared;
  Path Folder;
  Descriptor Lock;
  std::unique_ptr<Bench> Place;
};

} // namespace regbench

#endif
