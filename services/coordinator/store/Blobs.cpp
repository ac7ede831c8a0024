#include "services/coordinator/store/Blobs.h"

#include "services/coordinator/store/Sql.h"
#include "support/Bytes.h"

#include "llvm/ADT/ScopeExit.h"

#include "llvm/ADT/StringExtras.h"

#include "llvm/Support/BLAKE3.h"

using namespace llvm;
using namespace regbench::sql;

namespace regbench {

static constexpr File BlobSql = {
#include "services/coordinator/store/Blobs.sql.inc"
};

static constexpr int64_t PieceBytes = 1 << 20;
static constexpr int64_t MaxBlobBytes = 1 << 30;

Expected<StoredBlob> findBlob(Session &Db, StringRef Digest) {
  if (!isDigest(Digest))
    return inputError("a digest is 64 lower-case hexadecimal digits");
  ASSIGN_OR_RETURN(
      const auto Blob,
      selectOne(Db, BlobSql["find_blob"], {Digest}, [](Row &Fields) {
        return StoredBlob{Fields.get<int64_t>("id"),
                          Fields.get<int64_t>("size")};
      }));
  if (!Blob)
    return createNotFoundError("blob " + Digest +
                               " is not stored; upload it first");
  return *Blob;
}

Expected<std::string>
writeBlob(Database &Db, function_ref<Expected<bool>(BlobChunk &)> Read) {
  ASSIGN_OR_RETURN(const int64_t Id, selectValue(Db, BlobSql["begin_blob"], {},
                                                 readColumn<int64_t>("id")));
  // This leaves a finished blob alone.
  const scope_exit Drop(
      [&] { consumeError(execute(Db, BlobSql["drop_upload"], {Id})); });
  BLAKE3 Hasher;
  std::string Pending;
  int64_t Size = 0, Index = 0;
  bool IsEvictable = false;
  for (bool More = true; More;) {
    BlobChunk Chunk;
    ASSIGN_OR_RETURN(More, Read(Chunk));
    IsEvictable |= Chunk.IsEvictable;
    if ((Size += Chunk.Bytes.size()) > MaxBlobBytes)
      return inputError("a blob is at most 1 GiB; split the suite");
    Hasher.update(Chunk.Bytes);
    Pending += Chunk.Bytes;
    StringRef Left = Pending;
    for (; Left.size() >= (More ? PieceBytes : 1);
         Left = Left.substr(PieceBytes))
      RETURN_IF_ERROR(execute(
          Db, BlobSql["insert_piece"],
          {Id, Index++, Value::fromBytes(Left.take_front(PieceBytes))}));
    Pending.erase(0, Pending.size() - Left.size());
  }
  std::string Digest = toHex(Hasher.final(), /*LowerCase=*/true);
  RETURN_IF_ERROR(Db.transact([&](Transaction &Tx) -> Error {
    RETURN_IF_ERROR(execute(Tx, BlobSql["lock_digest"], {Digest}));
    return execute(Tx, BlobSql["finish_blob"], {Id, Digest, Size, IsEvictable});
  }));
  return Digest;
}

Error readBlob(Session &Db, StringRef Digest,
               function_ref<Error(std::string)> Write) {
  ASSIGN_OR_RETURN(const StoredBlob Blob, findBlob(Db, Digest));
  for (int64_t Index = 0; Index * PieceBytes < Blob.Size; ++Index) {
    ASSIGN_OR_RETURN(Bytes Chunk,
                     selectValue(Db, BlobSql["read_piece"], {Blob.Id, Index},
                                 readColumn<Bytes>("data")));
    RETURN_IF_ERROR(Write(std::move(Chunk.Content)));
  }
  return Error::success();
}

Error registerSuite(Session &Db, StringRef Name, StringRef Digest) {
  return execute(Db, BlobSql["register_suite"], {Name, Digest});
}

Expected<std::optional<std::string>> findSuiteDigest(Session &Db,
                                                     StringRef Name) {
  return selectOne(Db, BlobSql["find_suite"], {Name},
                   readColumn<std::string>("digest"));
}

Error evictBlobs(Session &Db, uint64_t MaxBytes) {
  RETURN_IF_ERROR(execute(Db, BlobSql["drop_stale_uploads"]));
  return execute(Db, BlobSql["evict_blobs"], {MaxBytes});
}

Error pruneBlobs(Session &Db, unsigned Days) {
  return execute(Db, BlobSql["prune_blobs"], {Days});
}

} // namespace regbench
