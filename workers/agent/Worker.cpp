// Sets a worker up, and runs a lease loop for each of its slots.

#include "workers/agent/Worker.h"

#include "support/Error.h"
#include "support/Sandbox.h"
#include "support/Sleep.h"
#include "workers/agent/LeaseLoop.h"
#include "workers/agent/SelfTest.h"

#include <spdlog/spdlog.h>

#include <thread>

using namespace llvm;
using namespace std::chrono;

namespace regbench {

Error runWorker(const WorkerOptions &Options, const std::stop_token &Drain,
                const std::stop_token &Abort) {
  ASSIGN_OR_RETURN(const std::shared_ptr<grpc::Channel> Channel,
                   connect(Options.Coordinator));
  v1::WorkerService::Stub Coordinator(Channel);
  const Path State =
      std::filesystem::absolute(Options.State).lexically_normal();
  ToolchainOptions Building{.Jobs = Options.Jobs};
  Building.FetchBlob = [&](StringRef Digest) {
    return downloadBlob(Channel, Digest);
  };
  if (Options.InFleet) {
    RETURN_IF_ERROR(enableSandbox());
    if (Error E = testToolchain(
            State, availableEnvironments().front().counter(), Abort)) {
      const std::string Message = toString(std::move(E));
      return Abort.stop_requested() ? Error::success()
                                    : failure("worker " + getWorkerName() +
                                              " cannot start: " + Message);
    }
    Building.StoreBlob = [&](StringRef Bytes) {
      return uploadBlob(Channel, Bytes, /*IsEvictable=*/true).takeError();
    };
  }
  Sessions Shared(State, Building, Options.MaxCacheBytes);
  Activity Doing{WorkerMetrics(Options.Jobs)};
  RETURN_IF_ERROR(Doing.Meters.serve(Options.Metrics));
  if (!Options.Metrics.empty())
    spdlog::info("metrics at http://{}/metrics", Doing.Meters.address());

  std::stop_source NoMore;
  const auto TakeNoMore = [&] { NoMore.request_stop(); };
  const std::stop_callback OnDrain(Drain, TakeNoMore),
      OnAbort(Abort, TakeNoMore);
  const auto RunSlot = [&]() -> Error {
    ASSIGN_OR_RETURN(Slot Place, Slot::claim(State / "slots", Shared));
    return leaseTasks(Coordinator, std::move(Place), Doing, NoMore.get_token(),
                      Abort);
  };
  // The first slot to fail stops the others.
  std::string Problem;
  std::vector<std::jthread> Threads;
  for (unsigned I = 0; I < Options.Jobs; ++I)
    Threads.emplace_back([&] {
      const std::string Message = toString(RunSlot());
      if (!Message.empty() && NoMore.request_stop())
        Problem = Message;
    });
  while (Options.IdleLimit.count() && sleepFor(1s, NoMore.get_token()))
    if (Doing.isIdleFor(Options.IdleLimit))
      TakeNoMore();
  Threads.clear();
  return Problem.empty() ? Error::success() : failure(Problem);
}

} // namespace regbench
