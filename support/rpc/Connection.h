// The client's end of a connection to a coordinator.

#ifndef REGBENCH_SUPPORT_RPC_CONNECTION_H
#define REGBENCH_SUPPORT_RPC_CONNECTION_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <grpcpp/channel.h>
#include <grpcpp/support/status.h>

#include <grpcpp/support/sync_stream.h>
#include <memory>
#include <string>

namespace regbench {

/// The most bytes in one message of a stream.
constexpr size_t StreamPieceBytes = size_t(1) << 20;

/// The most bytes in any one message, in either direction.
constexpr int MaxMessageBytes = 64 << 20;

struct ConnectionOptions {
  /// HOST:PORT, or unix:PATH.
  std::string Address;
  /// With a token the connection uses TLS, and each call carries the token.
  std::string Token;
  /// A PEM file of the authorities to trust. Empty for the system's.
  std::string TlsAuthority;
};

llvm::Expected<std::shared_ptr<grpc::Channel>>
connect(const ConnectionOptions &Options);

/// Success, an InputError if the request was at fault, or a failure.
llvm::Error toError(const grpc::Status &Status);

/// Sends \p Bytes as the data of copies of \p Piece, and ends the call.
template <typename PieceT>
grpc::Status sendInPieces(grpc::ClientWriter<PieceT> &Writer, PieceT Piece,
                          llvm::StringRef Bytes) {
  for (; !Bytes.empty(); Bytes = Bytes.substr(StreamPieceBytes)) {
    Piece.set_data(Bytes.take_front(StreamPieceBytes).str());
    if (!Writer.Write(Piece))
      break;
  }
  Writer.WritesDone();
  return Writer.Finish();
}

/// Stores \p Bytes unless the coordinator has them, and gives their digest.
/// With
/// \p IsEvictable, the coordinator may remove them to stay within its limit.
llvm::Expected<std::string>
uploadBlob(const std::shared_ptr<grpc::Channel> &Channel, llvm::StringRef Bytes,
           bool IsEvictable = false);

/// The bytes, checked against \p Digest.
llvm::Expected<std::string>
downloadBlob(const std::shared_ptr<grpc::Channel> &Channel,
             llvm::StringRef Digest);

} // namespace regbench

#endif
