#include "support/cache/ContentStore.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "support/cache/Eviction.h"

#include "llvm/ADT/StringMap.h"

#include <format>
#include <mutex>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
namespace fs = std::filesystem;

namespace regbench {
namespace {

constexpr size_t DigestLength = 64;
constexpr size_t MaxVerifiedFiles = 100000;

/// Unlike MemoryBuffer's default, this does not map \p File, so a concurrent
/// truncation cannot raise SIGBUS.
std::unique_ptr<MemoryBuffer> readBuffer(const Path &File) {
  if (!markUsed(File))
    return nullptr;
  auto Buffer = MemoryBuffer::getFile(File.native(), /*IsText=*/false,
                                      /*RequiresNullTerminator=*/true,
                                      /*IsVolatile=*/true);
  return Buffer ? std::move(*Buffer) : nullptr;
}

std::optional<std::string> readEntry(const Path &File) {
  const auto Buffer = readBuffer(File);
  return Buffer ? std::optional(Buffer->getBuffer().str()) : std::nullopt;
}

/// The files whose digests this process has computed.
class VerifiedFiles {
public:
  bool contains(const Path &File, StringRef Signature) {
    const std::lock_guard Lock(Mutex);
    return Signatures.lookup(File.native()) == Signature;
  }

  void insert(const Path &File, std::string Signature) {
    const std::lock_guard Lock(Mutex);
    if (Signatures.size() >= MaxVerifiedFiles)
      Signatures.clear();
    Signatures[File.native()] = std::move(Signature);
  }

private:
  std::mutex Mutex;
  StringMap<std::string> Signatures;
} Verified;

/// Changes if \p File is written or replaced. Nothing if it does not exist.
std::optional<std::string> computeSignature(const Path &File,
                                            StringRef Digest) {
  struct stat Status;
  if (::stat(File.c_str(), &Status) != 0)
    return std::nullopt;
  return std::format("{} {} {} {} {}", Digest.str(), Status.st_ino,
                     Status.st_size, Status.st_mtim.tv_sec,
                     Status.st_mtim.tv_nsec);
}

/// Marks the entry \p File as used, or removes it if it lacks \p Digest.
bool verifyFile(const Path &File, StringRef Digest) {
  if (!markUsed(File))
    return false;
  if (hasDigest(File, Digest, digestOf))
    return true;
  ::unlink(File.c_str());
  return false;
}

Error writeEntry(const Path &File, StringRef Content) {
  RETURN_IF_ERROR(writeFileAtomically(File, Content));
  markUsed(File);
  return Error::success();
}

Path getDigestRecordName(const Path &Name) { return Name.string() + ".digest"; }

} // namespace

Path ContentStore::getBlobPath(StringRef Digest) const {
  return Root / "blobs" / Digest.str();
}

Expected<std::string> ContentStore::addBlob(StringRef Content) const {
  std::string Digest = digestOf(Content);
  if (!hasBlob(Digest))
    RETURN_IF_ERROR(writeEntry(getBlobPath(Digest), Content));
  return Digest;
}

bool ContentStore::hasBlob(StringRef Digest) const {
  return isDigest(Digest) && verifyFile(getBlobPath(Digest), Digest);
}

std::optional<std::string> ContentStore::readBlob(StringRef Digest) const {
  if (!isDigest(Digest))
    return std::nullopt;
  std::optional<std::string> Content = readEntry(getBlobPath(Digest));
  if (!Content || digestOf(*Content) == Digest)
    return Content;
  ::unlink(getBlobPath(Digest).c_str());
  return std::nullopt;
}

std::vector<std::string> ContentStore::listBlobs() const {
  std::vector<std::string> Digests;
  for (const Path &Name : listRecords("blobs"))
    Digests.push_back(Name.filename());
  return Digests;
}

Error ContentStore::writeRecord(const Path &Name, StringRef Content) const {
  return writeEntry(Root / Name, Content.str() + digestOf(Content));
}

std::optional<std::string> ContentStore::readRecord(const Path &Name) const {
  std::optional<std::string> Entry = readEntry(Root / Name);
  if (!Entry)
    return std::nullopt;
  const size_t Size = Entry->size() - std::min(Entry->size(), DigestLength);
  if (digestOf(StringRef(*Entry).take_front(Size)) != Entry->substr(Size)) {
    ::unlink((Root / Name).c_str());
    return std::nullopt;
  }
  Entry->resize(Size);
  return Entry;
}

std::vector<Path> ContentStore::listRecords(const Path &Directory) const {
  std::vector<Path> Names;
  std::error_code Code;
  for (fs::directory_iterator It(Root / Directory, Code), End; It != End;
       It.increment(Code))
    // A name with an extension is the temporary file of a write in progress.
    if (!It->path().has_extension())
      Names.push_back(Directory / It->path().filename());
  return Names;
}

Expected<Path> ContentStore::addFile(const Path &Name,
                                     const Path &Source) const {
  ASSIGN_OR_RETURN(const auto Content, mapFile(Source));
  const std::string Digest = digestOf(Content->getBuffer());
  std::optional<std::string> Signature = computeSignature(Source, Digest);
  RETURN_IF_ERROR(writeRecord(getDigestRecordName(Name), Digest));
  RETURN_IF_ERROR(renameDurably(Source, Root / Name));
  markUsed(Root / Name);
  if (Signature)
    Verified.insert(Root / Name, std::move(*Signature));
  return Root / Name;
}

std::optional<Path> ContentStore::findFile(const Path &Name) const {
  const auto Digest = readRecord(getDigestRecordName(Name));
  if (!Digest || !verifyFile(Root / Name, *Digest))
    return std::nullopt;
  return Root / Name;
}

Expected<std::string> ContentStore::computeDigest(ArrayRef<Path> Files) const {
  const Path Name = Path("digests") / computeStatusDigest(Files);
  if (std::optional<std::string> Cached = readRecord(Name))
    return std::move(*Cached);
  std::vector<std::string> Digests;
  for (const Path &File : Files) {
    ASSIGN_OR_RETURN(const auto Content, mapFile(File));
    Digests.push_back(digestOf(Content->getBuffer()));
  }
  std::string Digest = digestOfParts(Digests);
  // The record only saves time, so a read-only or full disk is no error.
  consumeError(writeRecord(Name, Digest));
  return Digest;
}

bool hasDigest(const Path &File, StringRef Digest,
               std::string (*Hash)(StringRef)) {
  std::optional<std::string> Signature = computeSignature(File, Digest);
  if (!Signature || Verified.contains(File, *Signature))
    return Signature.has_value();
  if (const auto Content = readBuffer(File);
      !Content || Hash(Content->getBuffer()) != Digest)
    return false;
  Verified.insert(File, std::move(*Signature));
  return true;
}

std::string computeStatusDigest(ArrayRef<Path> Files) {
  std::vector<std::string> Parts;
  for (const Path &File : Files) {
    struct stat Status = {};
    ::stat(File.c_str(), &Status);
    Parts.push_back(std::format("{} {} {} {} {}", File.native(), Status.st_ino,
                                Status.st_size, Status.st_ctim.tv_sec,
                                Status.st_ctim.tv_nsec));
  }
  return digestOfParts(Parts);
}

} // namespace regbench
