// The handlers of FleetService.

#include "regbench/v1/fleet_service.grpc.pb.h"
#include "services/coordinator/api/Queries.h"
#include "services/coordinator/api/Services.h"
#include "services/coordinator/store/Workers.h"

using namespace llvm;

namespace regbench {
namespace {

class FleetHandlers final : public v1::FleetService::Service {
public:
  explicit FleetHandlers(Backend &Shared) : Shared(Shared) {}

  grpc::Status ListWorkers(grpc::ServerContext *Context,
                           const v1::ListWorkersRequest *Request,
                           v1::ListWorkersResponse *Response) override {
    return serve(Shared, *Context, __func__, Anyone, [&](const Call &) {
      return listWorkers(Shared.Db, *Request, *Response);
    });
  }

  grpc::Status GetQueue(grpc::ServerContext *Context,
                        const v1::GetQueueRequest *,
                        v1::GetQueueResponse *Response) override {
    return serve(Shared, *Context, __func__, Anyone, [&](const Call &) {
      return measureQueue(Shared.Db).moveInto(*Response->mutable_queue());
    });
  }

private:
  Backend &Shared;
};

} // namespace

std::unique_ptr<grpc::Service> makeFleetService(Backend &Shared) {
  return std::make_unique<FleetHandlers>(Shared);
}

} // namespace regbench
