#include "workers/agent/LeaseLoop.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "support/Sleep.h"
#include "support/rpc/Connection.h"

#include "llvm/ADT/ScopeExit.h"

#include <google/protobuf/util/time_util.h>
#include <spdlog/spdlog.h>

#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono;
using google::protobuf::util::TimeUtil;

namespace regbench {

namespace {

constexpr seconds LeaseWait(20), CallTimeout(120), ReleaseTimeout(2);
constexpr milliseconds FirstBackoff(50), LongestBackoff(5000);
/// Heartbeats also carry progress, and bring news of a cancellation.
constexpr milliseconds LongestHeartbeatGap(500);

class Backoff {
public:
  bool wait(const std::stop_token &Stop) {
    return sleepFor(std::exchange(Next, std::min(2 * Next, LongestBackoff)),
                    Stop);
  }

private:
  milliseconds Next = FirstBackoff;
};

/// Makes one call, which ends at its deadline or when \p Stop is requested.
grpc::Status call(seconds Timeout, const std::stop_token &Stop,
                  function_ref<grpc::Status(grpc::ClientContext *)> Method) {
  grpc::ClientContext Context;
  Context.set_deadline(system_clock::now() + Timeout);
  const std::stop_callback Cancel(Stop, [&] { Context.TryCancel(); });
  return Method(&Context);
}

/// Whether the same call would be refused again.
bool isRefusal(const grpc::Status &Status) {
  Error E = toError(Status);
  const bool Refused = E.isA<InputError>();
  consumeError(std::move(E));
  return Refused;
}

class LeaseLoop {
public:
  LeaseLoop(v1::WorkerService::Stub &Coordinator, Slot Place, Activity &Doing,
            std::stop_token Abort)
      : Coordinator(Coordinator), Place(std::move(Place)), Doing(Doing),
        Abort(std::move(Abort)) {}

  Error run(const std::stop_token &Drain);

private:
  /// An error means that this worker cannot run any task.
  Error work(const v1::LeaseTaskResponse &Leased);
  void keepAlive(const v1::LeaseTaskResponse &Leased, std::stop_source Lost,
                 const std::stop_token &Done);
  grpc::Status send(grpc::ClientContext *Context, const v1::Lease &Lease,
                    StringRef Frame);
  void release(const v1::Lease &Lease);

  v1::WorkerService::Stub &Coordinator;
  Slot Place;
  Activity &Doing;
  const std::stop_token Abort;
  std::mutex ProgressMutex;
  v1::Progress Progress;
  /// The checkpoint of a reduction that no heartbeat has sent yet.
  std::optional<v1::Reduction> Checkpoint;
};

v1::LeaseTaskRequest createLeaseRequest() {
  v1::LeaseTaskRequest Request;
  Request.set_worker(getWorkerName());
  for (const v1::Environment &Offered : offeredEnvironments())
    Request.add_environment_digests(Offered.digest());
  Request.mutable_wait()->set_seconds(LeaseWait.count());
  return Request;
}

Error LeaseLoop::run(const std::stop_token &Drain) {
  const scope_exit Release([&] { Place.releaseResources(); });
  for (Backoff Retry; !Drain.stop_requested();) {
    const v1::LeaseTaskRequest Request = createLeaseRequest();
    v1::LeaseTaskResponse Leased;
    const grpc::Status Status =
        call(LeaseWait + CallTimeout, Drain, [&](grpc::ClientContext *C) {
          return Coordinator.LeaseTask(C, Request, &Leased);
        });
    if (isRefusal(Status))
      return toError(Status);
    if (!Status.ok()) {
      if (Retry.wait(Drain))
        spdlog::warn("{}", toString(toError(Status)));
      continue;
    }
    Retry = {};
    if (Leased.has_task())
      RETURN_IF_ERROR(work(Leased));
    else
      Place.releaseResources();
  }
  return Error::success();
}

void LeaseLoop::keepAlive(const v1::LeaseTaskResponse &Leased,
                          std::stop_source Lost, const std::stop_token &Done) {
  const milliseconds Lease(
      TimeUtil::DurationToMilliseconds(Leased.lease_duration()));
  v1::HeartbeatRequest Request;
  *Request.mutable_lease() = Leased.lease();
  while (sleepFor(std::min(Lease / 4, LongestHeartbeatGap), Done)) {
    {
      const std::lock_guard Lock(ProgressMutex);

      *Request.mutable_progress() = Progress;
      if (Checkpoint)
        *Request.mutable_checkpoint() =
            *std::exchange(Checkpoint, std::nullopt);
    }
    v1::HeartbeatResponse Response;
    const grpc::Status Status =
        call(ceil<seconds>(Lease), Done, [&](grpc::ClientContext *C) {
          return Coordinator.Heartbeat(C, Request, &Response);
        });
    if (Status.ok())
      Request.clear_checkpoint();
    else if (isRefusal(Status))
      Lost.request_stop();
  }
}

grpc::Status LeaseLoop::send(grpc::ClientContext *Context,
                             const v1::Lease &Lease, StringRef Frame) {
  v1::StreamResultResponse Response;

  v1::StreamResultRequest Piece;
  *Piece.mutable_lease() = Lease;
  return sendInPieces(*Coordinator.StreamResult(Context, &Response), Piece,
                      Frame);
}

void LeaseLoop::release(const v1::Lease &Lease) {
  v1::ReleaseTaskRequest Request;
  *Request.mutable_lease() = Lease;
  v1::ReleaseTaskResponse Response;
  // If this fails, the lease runs out instead.
  call(ReleaseTimeout, {}, [&](grpc::ClientContext *C) {
    return Coordinator.ReleaseTask(C, Request, &Response);
  });
}

Error LeaseLoop::work(const v1::LeaseTaskResponse &Leased) {
  std::stop_source Stop;
  const std::stop_callback OnAbort(Abort, [&] { Stop.request_stop(); });
  Progress.Clear();
  Checkpoint.reset();
  const std::jthread Heartbeats(
      [&](const std::stop_token &Done) { keepAlive(Leased, Stop, Done); });
  const auto Start = steady_clock::now();
  ++Doing.Busy;
  Doing.Meters.beginTask();
  const v1::TaskResult Result =
      Place.carryOut(Leased.task(),
                     {[&](StringRef Activity, uint64_t Done, uint64_t Total) {
                        const std::lock_guard Lock(ProgressMutex);
                        Progress.set_activity(toText(Activity));
                        Progress.set_done(Done);
                        Progress.set_total(Total);
                      },
                      [&](const v1::BuildEstimate &Estimate) {
                        const std::lock_guard Lock(ProgressMutex);
                        *Progress.mutable_build_estimate() = Estimate;
                      },
                      [&](const v1::Reduction &Latest) {
                        const std::lock_guard Lock(ProgressMutex);
                        Checkpoint = Latest;
                      }},
                     Stop.get_token());
  Doing.Meters.endTask(Leased.task(), Result, steady_clock::now() - Start);
  Doing.LastBusy = steady_clock::now();
  --Doing.Busy;

  const std::string Frame = pack(Result);
  for (Backoff Retry; !Stop.stop_requested(); Retry.wait(Stop.get_token())) {
    const grpc::Status Status =
        call(CallTimeout, Stop.get_token(), [&](grpc::ClientContext *C) {
          return send(C, Leased.lease(), Frame);
        });
    if (Status.ok() || isRefusal(Status)) {
      spdlog::log(
          Result.has_failure() ? spdlog::level::warn : spdlog::level::info,
          "task {} of {}: {}", Leased.lease().task_id(), Leased.task().run(),
          !Status.ok()           ? Status.error_message()
          : Result.has_failure() ? Result.failure().message()
                                 : "done");
      if (const v1::TaskFailure &Failure = Result.failure();
          Failure.code() == v1::ERROR_CODE_WORKER_TOOLCHAIN)
        return createError(Failure.code(), "worker " + getWorkerName() + ": " +
                                               Failure.message());
      return Error::success();
    }
  }
  release(Leased.lease());
  return Error::success();
}

} // namespace

std::string getWorkerName() {
  return hostName() + ":" + std::to_string(::getpid());
}

Error leaseTasks(v1::WorkerService::Stub &Coordinator, Slot Place,
                 Activity &Doing, const std::stop_token &Drain,
                 const std::stop_token &Abort) {
  return LeaseLoop(Coordinator, std::move(Place), Doing, Abort).run(Drain);
}

} // namespace regbench
