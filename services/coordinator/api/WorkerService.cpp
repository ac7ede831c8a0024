// The handlers of WorkerService.

#include "services/coordinator/api/Services.h"
#include "services/coordinator/runs/Attempts.h"
#include "services/coordinator/runs/SubmissionChecks.h"
#include "support/Bytes.h"

#include "regbench/v1/worker_service.grpc.pb.h"
#include "services/coordinator/api/Reductions.h"
#include "services/coordinator/api/WaitingLines.h"
#include "services/coordinator/runs/SpreadBuilds.h"
#include "services/coordinator/store/Questions.h"
#include "services/coordinator/store/Workers.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <zstd.h>

using namespace llvm;
using namespace std::chrono;
using grpc::ServerContext;
using grpc::Status;

namespace regbench {
namespace {

constexpr seconds MaxWait(60);
constexpr int MaxEnvironments = 16;
constexpr size_t MaxWorkerNameBytes = 1024;
constexpr size_t MaxPackedResultBytes = 64 << 20;
constexpr size_t MaxResultBytes = 512 << 20;

/// Limits how often a worker's calls record that it is alive.
class RecentWorkers {
public:
  /// True if the database lacks a recent record of \p Worker with \p
  /// Environments.
  bool needsRecord(StringRef Worker, StringRef Environments) {
    const std::lock_guard Lock(Mutex);
    if (steady_clock::now() - Since > 4s) {
      Recorded.clear();
      Since = steady_clock::now();
    }
    const auto [It, IsNew] = Recorded.try_emplace(Worker);
    return std::exchange(It->second, Environments.str()) != Environments ||
           IsNew;
  }

  void forget(StringRef Worker) {
    const std::lock_guard Lock(Mutex);
    Recorded.erase(Worker);
  }

private:
  std::mutex Mutex;
  StringMap<std::string> Recorded;
  steady_clock::time_point Since;
};

Error checkRequest(const v1::LeaseTaskRequest &Request) {
  RETURN_IF_ERROR(
      checkLine("a worker's name", Request.worker(), MaxWorkerNameBytes));
  if (Request.worker().empty() ||
      Request.environment_digests_size() > MaxEnvironments)
    return inputError("a worker has a name and at most 16 environments");
  for (const std::string &Digest : Request.environment_digests())
    RETURN_IF_ERROR(
        checkLine("an environment's digest", Digest, MaxWorkerNameBytes));
  return Error::success();
}

milliseconds waitOf(const v1::LeaseTaskRequest &Request) {
  return seconds(std::clamp<int64_t>(Request.wait().seconds(), 0,
                                     MaxWait.count())) +
         milliseconds(Request.wait().nanos() / 1000000);
}

class WorkerHandlers final : public v1::WorkerService::Service {
public:
  explicit WorkerHandlers(Backend &Shared) : Shared(Shared) {}

  Status LeaseTask(ServerContext *Context, const v1::LeaseTaskRequest *Request,
                   v1::LeaseTaskResponse *Response) override {
    return serve(
        Shared, *Context, __func__, Role::Worker, [&](const Call &Admitted) {
          Error Outcome = lease(Admitted, *Request, *Response);
          if (!Context->IsCancelled() || Shared.Stop.stop_requested())
            return Outcome;
          Sightings.forget(Request->worker());
          consumeError(markWorkerDisconnected(Shared.Db, Request->worker()));
          return Outcome;
        });
  }

  Status Heartbeat(ServerContext *Context, const v1::HeartbeatRequest *Request,
                   v1::HeartbeatResponse *) override {
    return serve(
        Shared, *Context, __func__, Role::Worker, [&](const Call &) -> Error {
          if (Request->has_checkpoint())
            RETURN_IF_ERROR(writeCheckpoint(Shared.Db, Request->lease(),
                                            Request->checkpoint()));
          return extendLease(Shared.Db, Request->lease(),
                             Shared.Options.LeaseDuration, Request->progress());
        });
  }

  Status StreamResult(ServerContext *Context,
                      grpc::ServerReader<v1::StreamResultRequest> *Reader,
                      v1::StreamResultResponse *) override {
    return serve(
        Shared, *Context, __func__, Role::Worker,
        [&](const Call &Admitted) { return receive(Admitted, *Reader); });
  }

  Status ReleaseTask(ServerContext *Context,
                     const v1::ReleaseTaskRequest *Request,
                     v1::ReleaseTaskResponse *) override {
    return serve(Shared, *Context, __func__, Role::Worker, [&](const Call &) {
      return releaseTask(Shared.Db, Request->lease());
    });
  }

private:
  Error lease(const Call &Admitted, const v1::LeaseTaskRequest &Request,
              v1::LeaseTaskResponse &Response) {
    RETURN_IF_ERROR(checkRequest(Request));

    const auto Deadline = steady_clock::now() + waitOf(Request);
    const auto Pause = [&] {
      return std::min<steady_clock::duration>(Deadline - steady_clock::now(),
                                              PollInterval);
    };
    const auto Environments = to_vector(Request.environment_digests());
    const std::string Key = join(Environments, "\n");
    const auto RecordSighting = [&] {
      return Sightings.needsRecord(Request.worker(), Key)
                 ? recordWorker(Shared.Db, Request.worker(), Environments)
                 : Error::success();
    };
    RETURN_IF_ERROR(RecordSighting());
    bool First = false;
    const scope_exit Leave([&] {
      if (First)
        Lines.leave(Key);
    });
    while (true) {
      const uint64_t Seen = Shared.TasksChanged.count();
      ASSIGN_OR_RETURN(auto Leased,
                       leaseTask(Shared.Db, Request.worker(), Environments,
                                 Shared.Options.LeaseDuration));
      if (Leased && Leased->Task.has_prepare())
        RETURN_IF_ERROR(describeFleet(Shared.Db, Environments,
                                      *Leased->Task.mutable_prepare()));
      if (Leased && Leased->Task.has_reduce())
        RETURN_IF_ERROR(
            addLatestCheckpoint(Shared.Db, Leased->Lease, Leased->Task));
      if (Leased)
        return grant(Admitted, *Leased, Response);
      if (First)
        Shared.TasksChanged.wait(Seen, Shared.Stop, Pause());
      do {
        RETURN_IF_ERROR(Admitted.checkWanted());
        RETURN_IF_ERROR(RecordSighting());
        if (steady_clock::now() >= Deadline)
          return Error::success();
        First = First || Lines.enter(Key, Pause());
      } while (!First);
    }
  }

  Error grant(const Call &Admitted, LeasedTask &Leased,
              v1::LeaseTaskResponse &Response) {
    // The token may have been revoked while the call waited.
    Error Refusal = Admitted.checkWanted();
    if (!Refusal)
      Refusal = Admitted.checkToken();
    if (Refusal)
      return joinErrors(releaseTask(Shared.Db, Leased.Lease),
                        std::move(Refusal));
    Response.mutable_lease()->Swap(&Leased.Lease);
    Response.mutable_task()->Swap(&Leased.Task);
    const int64_t Millis = Shared.Options.LeaseDuration.count();
    Response.mutable_lease_duration()->set_seconds(Millis / 1000);
    Response.mutable_lease_duration()->set_nanos(Millis % 1000 * 1000000);
    return Error::success();
  }

  Error receive(const Call &Admitted,
                grpc::ServerReader<v1::StreamResultRequest> &Reader) {
    v1::Lease Lease;
    std::string Frame;
    for (v1::StreamResultRequest Piece; Frame.size() <= MaxPackedResultBytes;) {
      ASSIGN_OR_RETURN(const bool More, readPiece(Admitted, Reader, Piece));
      if (!More)
        break;
      if (!Lease.task_id())
        Lease = Piece.lease();
      if (!Lease.task_id())
        return inputError("the first message of a result names its lease");
      Frame += Piece.data();
    }
    v1::TaskResult Result;
    // The two largest values say that there is no frame, which unpack reports.
    const auto Size = ZSTD_getFrameContentSize(Frame.data(), Frame.size());
    if (Frame.size() > MaxPackedResultBytes ||
        (Size > MaxResultBytes && Size < ZSTD_CONTENTSIZE_ERROR)) {
      Result.mutable_failure()->set_permanent(true);
      Result.mutable_failure()->set_message(
          "a task's result is over 512 MiB, or 64 MiB when packed; submit "
          "fewer or smaller cases");
    } else {
      RETURN_IF_ERROR(unpack(Frame, Result));
    }
    return acceptResult(Shared.Db, Shared.Meters, Lease, std::move(Result));
  }

  Backend &Shared;
  WaitingLines Lines;
  RecentWorkers Sightings;
};

} // namespace

std::unique_ptr<grpc::Service> makeWorkerService(Backend &Shared) {
  return std::make_unique<WorkerHandlers>(Shared);
}

} // namespace regbench
