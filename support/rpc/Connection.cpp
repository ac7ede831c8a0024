#include "support/rpc/Connection.h"

#include "regbench/v1/blob_service.grpc.pb.h"
#include "support/Bytes.h"
#include "support/Error.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <mutex>

using namespace llvm;

namespace regbench {

static Expected<std::shared_ptr<grpc::ChannelCredentials>>
credentialsFor(const ConnectionOptions &Options) {
  const StringRef Token = StringRef(Options.Token).trim();
  if (Token.empty() && Options.TlsAuthority.empty())
    return grpc::InsecureChannelCredentials();
  if (!all_of(Token, isPrint))
    return inputError("the token is not one line of ASCII; copy it again");
  grpc::SslCredentialsOptions Tls;
  if (!Options.TlsAuthority.empty())
    RETURN_IF_ERROR(
        readFile(Options.TlsAuthority).moveInto(Tls.pem_root_certs));
  return grpc::CompositeChannelCredentials(
      grpc::SslCredentials(Tls), grpc::AccessTokenCredentials(Token.str()));
}

Expected<std::shared_ptr<grpc::Channel>>
connect(const ConnectionOptions &Options) {
  // This reference keeps gRPC up until the process ends. After a large message,
  // shutting it down waits ten seconds for its poller.
  static std::once_flag Once;
  std::call_once(Once, grpc_init);
  grpc::ChannelArguments Arguments;
  Arguments.SetMaxReceiveMessageSize(MaxMessageBytes);
  Arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  Arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 30000);
  Arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  Arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  Arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 5000);
  ASSIGN_OR_RETURN(const auto Credentials, credentialsFor(Options));
  return grpc::CreateCustomChannel(Options.Address, Credentials, Arguments);
}

Error toError(const grpc::Status &Status) {
  switch (Status.error_code()) {
  case grpc::OK:
    return Error::success();
  case grpc::INVALID_ARGUMENT:
  case grpc::NOT_FOUND:
  case grpc::FAILED_PRECONDITION:
  case grpc::PERMISSION_DENIED:
  case grpc::UNAUTHENTICATED:
    return inputError(Status.error_message());
  case grpc::UNAVAILABLE:
    return failure("the coordinator is not available (" +
                   Status.error_message() +
                   "); check its address and that it is running");
  default:
    return failure(Status.error_message());
  }
}

Expected<std::string> uploadBlob(const std::shared_ptr<grpc::Channel> &Channel,
                                 StringRef Bytes, bool IsEvictable) {
  v1::BlobService::Stub Blobs(Channel);
  v1::StatBlobRequest Stat;
  Stat.set_digest(digestOf(Bytes));
  v1::StatBlobResponse Found;
  if (grpc::ClientContext Context; Blobs.StatBlob(&Context, Stat, &Found).ok())
    return Stat.digest();

  grpc::ClientContext Context;
  v1::UploadBlobResponse Response;
  v1::UploadBlobRequest Request;
  Request.set_evictable(IsEvictable);
  RETURN_IF_ERROR(toError(
      sendInPieces(*Blobs.UploadBlob(&Context, &Response), Request, Bytes)));
  return Response.digest();
}

Expected<std::string>
downloadBlob(const std::shared_ptr<grpc::Channel> &Channel, StringRef Digest) {
  v1::BlobService::Stub Blobs(Channel);
  grpc::ClientContext Context;
  v1::DownloadBlobRequest Request;
  Request.set_digest(Digest.str());
  const auto Reader = Blobs.DownloadBlob(&Context, Request);
  std::string Bytes;
  for (v1::DownloadBlobResponse Piece; Reader->Read(&Piece);)
    Bytes += Piece.data();
  RETURN_IF_ERROR(toError(Reader->Finish()));
  if (digestOf(Bytes) != Digest)
    return failure("blob " + Digest + " arrived damaged");
  return Bytes;
}

} // namespace regbench
