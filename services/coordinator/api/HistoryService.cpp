// The handlers of HistoryService.

#include "regbench/v1/history_service.grpc.pb.h"
#include "services/coordinator/api/Queries.h"
#include "services/coordinator/api/Services.h"

using namespace llvm;

namespace regbench {
namespace {

class HistoryHandlers final : public v1::HistoryService::Service {
public:
  explicit HistoryHandlers(Backend &Shared) : Shared(Shared) {}

  grpc::Status ListHistory(grpc::ServerContext *Context,
                           const v1::ListHistoryRequest *Request,
                           v1::ListHistoryResponse *Response) override {
    return serve(Shared, *Context, __func__, Readers, [&](const Call &) {
      return listHistory(Shared.Db, *Request, *Response);
    });
  }

  grpc::Status ListSteps(grpc::ServerContext *Context,
                         const v1::ListStepsRequest *Request,
                         v1::ListStepsResponse *Response) override {
    return serve(Shared, *Context, __func__, Readers, [&](const Call &) {
      return listSteps(Shared.Db, *Request, *Response);
    });
  }

  grpc::Status ListSeries(grpc::ServerContext *Context,
                          const v1::ListSeriesRequest *,
                          v1::ListSeriesResponse *Response) override {
    return serve(Shared, *Context, __func__, Readers,
                 [&](const Call &) { return listSeries(Shared, *Response); });
  }

private:
  Backend &Shared;
};

} // namespace

std::unique_ptr<grpc::Service> makeHistoryService(Backend &Shared) {
  return std::make_unique<HistoryHandlers>(Shared);
}

} // namespace regbench
