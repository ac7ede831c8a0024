#include "workers/toolchain/source/Checkout.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "support/GitObjects.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SHA1.h"

using namespace llvm;
namespace fs = std::filesystem;

namespace regbench::toolchain {

constexpr const char *ListingName = "checked-out";
/// Holds a digest of the whole checkout, once build/ is complete.
constexpr const char *StampName = "checked-out-stamp";

static Error checkOutSources(const Snapshot &Files, const Path &Folder) {
  // The listing is absent while src/ changes, so a move that was interrupted is
  // done again from nothing.
  const ContentStore Records(Folder);
  const FileIds Present =
      parseFileIds(Records.readRecord(ListingName).value_or(""));
  if (Present == Files.Sources)
    return Error::success();
  RETURN_IF_ERROR(removeAll(Folder / ListingName));
  if (Present.empty())
    RETURN_IF_ERROR(removeAll(Folder / "src"));

  std::vector<std::string> Wanted;

  for (const std::string &File : differingFiles(Present, Files.Sources)) {
    if (Files.Sources.contains(File)) {
      Wanted.push_back(File);

      continue;
    }
    // With the file go the folders that it leaves empty.
    std::error_code NotEmpty;
    for (Path Gone = Folder / File; fs::remove(Gone, NotEmpty);)
      Gone = Gone.parent_path();
  }
  GitObjects Objects(Files.Source.Repository);
  for (const std::string &File : Wanted) {
    ASSIGN_OR_RETURN(const GitObjects::Object Blob,
                     Objects.fetch(Files.Sources.at(File)));
    if (Blob.Type.empty())
      return createError(v1::ERROR_CODE_CACHE_CORRUPTED,
                         "the repository lacks " + File.substr(4) + " of " +
                             Files.Name + "; check it with `git fsck`");
    RETURN_IF_ERROR(writeFile(Folder / File, Blob.Content));
  }

  return Records.writeRecord(ListingName, serialize(Files.Sources));
}

Error checkOutInto(const Snapshot &Files, const Cache &Store,
                   const Path &Folder) {
  const ContentStore Records(Folder);
  const std::string Stamp =
      digestOfParts({serialize(Files.Sources), serialize(Files.Generated)});
  if (Records.readRecord(StampName) == Stamp)
    return Error::success();
  RETURN_IF_ERROR(invalidateCheckout(Folder));
  RETURN_IF_ERROR(checkOutSources(Files, Folder));
  RETURN_IF_ERROR(removeAll(Folder / "build"));
  RETURN_IF_ERROR(removeAll(Folder / "out"));
  for (const auto &[File, Digest] : Files.Generated) {
    ASSIGN_OR_RETURN(const std::string Content, Store.readBlob(Digest));
    RETURN_IF_ERROR(writeFile(Folder / File, Content));
  }
  return Records.writeRecord(StampName, Stamp);
}

Error invalidateCheckout(const Path &Directory) {
  return removeAll(Directory / StampName);
}

std::string computeGitBlobId(StringRef Content) {
  SHA1 Hasher;
  Hasher.update("blob " + utostr(Content.size()) + '\0');
  Hasher.update(Content);
  return toHex(Hasher.final(), /*LowerCase=*/true);
}

Error verifyCheckout(const Snapshot &Files, const Path &Directory,
                     ArrayRef<std::string> Names) {
  for (const std::string &Name : Names) {
    const bool IsSource = Files.Sources.contains(Name);
    const FileIds &Ids = IsSource ? Files.Sources : Files.Generated;
    const auto It = Ids.find(Name);
    if (It == Ids.end() || hasDigest(Directory / Name, It->second,
                                     IsSource ? computeGitBlobId : digestOf))
      continue;
    RETURN_IF_ERROR(invalidateCheckout(Directory));
    RETURN_IF_ERROR(removeAll(Directory / ListingName));
    return createError(v1::ERROR_CODE_CACHE_CORRUPTED,
                       (Directory / Name).string() + " is corrupted");
  }
  return Error::success();
}

} // namespace regbench::toolchain
