// The handlers of BlobService.

#include "services/coordinator/api/Services.h"
#include "services/coordinator/store/Blobs.h"

#include "regbench/v1/blob_service.grpc.pb.h"

using namespace llvm;
using grpc::ServerContext;
using grpc::Status;

namespace regbench {
namespace {

class BlobHandlers final : public v1::BlobService::Service {
public:
  explicit BlobHandlers(Backend &Shared) : Shared(Shared) {}

  Status StatBlob(ServerContext *Context, const v1::StatBlobRequest *Request,
                  v1::StatBlobResponse *Response) override {
    return serve(Shared, *Context, __func__, Anyone,
                 [&](const Call &) -> Error {
                   ASSIGN_OR_RETURN(const StoredBlob Blob,
                                    findBlob(Shared.Db, Request->digest()));
                   Response->set_size(Blob.Size);
                   return Error::success();
                 });
  }

  Status UploadBlob(ServerContext *Context,
                    grpc::ServerReader<v1::UploadBlobRequest> *Reader,
                    v1::UploadBlobResponse *Response) override {
    const auto Upload = [&](const Call &Admitted) {
      v1::UploadBlobRequest Piece;
      const auto Read = [&](BlobChunk &Chunk) {
        Expected<bool> More = readPiece(Admitted, *Reader, Piece);
        Chunk = {std::move(*Piece.mutable_data()), Piece.evictable()};
        return More;
      };
      return writeBlob(Shared.Db, Read).moveInto(*Response->mutable_digest());
    };
    return serve(Shared, *Context, __func__, {Role::Submit, Role::Worker},
                 Upload);
  }

  Status
  DownloadBlob(ServerContext *Context, const v1::DownloadBlobRequest *Request,
               grpc::ServerWriter<v1::DownloadBlobResponse> *Writer) override {
    return serve(Shared, *Context, __func__, Anyone, [&](const Call &Admitted) {
      return readBlob(Shared.Db, Request->digest(), [&](std::string Bytes) {
        v1::DownloadBlobResponse Piece;
        Piece.set_data(std::move(Bytes));
        Writer->Write(Piece);
        return Admitted.checkWanted();
      });
    });
  }

private:
  Backend &Shared;
};

} // namespace

std::unique_ptr<grpc::Service> makeBlobService(Backend &Shared) {
  return std::make_unique<BlobHandlers>(Shared);
}

} // namespace regbench
