// The gRPC services.

#ifndef REGBENCH_SERVICES_COORDINATOR_API_SERVICES_H
#define REGBENCH_SERVICES_COORDINATOR_API_SERVICES_H

#include "services/coordinator/api/Gate.h"
#include "support/rpc/Connection.h"

#include <grpcpp/impl/service_type.h>

namespace regbench {

std::unique_ptr<grpc::Service> makeRunService(Backend &Shared);
std::unique_ptr<grpc::Service> makeWorkerService(Backend &Shared);
std::unique_ptr<grpc::Service> makeBlobService(Backend &Shared);
std::unique_ptr<grpc::Service> makeHistoryService(Backend &Shared);
std::unique_ptr<grpc::Service> makeFleetService(Backend &Shared);

/// Reads the next message of a client's stream. Gives false at its end, and an
/// error if it was cut short or the piece is over 1 MiB.
template <typename ReaderT, typename PieceT>
llvm::Expected<bool> readPiece(const Call &Admitted, ReaderT &Reader,
                               PieceT &Piece) {
  Piece.Clear();
  if (!Reader.Read(&Piece)) {
    RETURN_IF_ERROR(Admitted.checkWanted());
    return false;
  }
  if (Piece.data().size() > StreamPieceBytes)
    return inputError("a piece of a stream is at most 1 MiB");
  return true;
}

} // namespace regbench

#endif
