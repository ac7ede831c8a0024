// Takes tasks from the coordinator for one slot, and sends their results.

#ifndef REGBENCH_WORKERS_AGENT_LEASELOOP_H
#define REGBENCH_WORKERS_AGENT_LEASELOOP_H

#include "regbench/v1/worker_service.grpc.pb.h"
#include "workers/agent/Slot.h"
#include "workers/agent/WorkerMetrics.h"

namespace regbench {

/// What the slots of a worker have been doing.
struct Activity {
  WorkerMetrics Meters;
  std::atomic<unsigned> Busy = 0;
  std::atomic<std::chrono::steady_clock::time_point> LastBusy =
      std::chrono::steady_clock::now();

  bool isIdleFor(std::chrono::seconds Time) const {
    return !Busy && std::chrono::steady_clock::now() - LastBusy.load() >= Time;
  }
};

/// HOST:PID.
std::string getWorkerName();

/// Goes on until \p Drain is requested, the coordinator refuses the worker, or
/// the host toolchain turns out to be broken.
/// \p Abort also ends the task in hand.
llvm::Error leaseTasks(v1::WorkerService::Stub &Coordinator, Slot Place,
                       Activity &Doing, const std::stop_token &Drain,
                       const std::stop_token &Abort);

} // namespace regbench

#endif
