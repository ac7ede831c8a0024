// Cached files, each verified against its digest when it is used.

#ifndef REGBENCH_SUPPORT_CACHE_CONTENTSTORE_H
#define REGBENCH_SUPPORT_CACHE_CONTENTSTORE_H

#include "support/Files.h"

#include <optional>
#include <vector>

#include "llvm/ADT/ArrayRef.h"

namespace regbench {

/// Any thread or process may use a store. A corrupted entry is removed and
/// reported as absent, so that the caller rebuilds it. Every lookup marks its
/// entry as used; see Eviction.h.
class ContentStore {
public:
  explicit ContentStore(Path Root) : Root(std::move(Root)) {}

  const Path &getRoot() const { return Root; }

  /// A blob is named by the digest of its content, which addBlob returns.
  llvm::Expected<std::string> addBlob(llvm::StringRef Content) const;
  bool hasBlob(llvm::StringRef Digest) const;
  std::optional<std::string> readBlob(llvm::StringRef Digest) const;
  std::vector<std::string> listBlobs() const;
  /// The file of a blob. Only hasBlob verifies it.
  Path getBlobPath(llvm::StringRef Digest) const;

  /// A record has a relative path \p Name, and is stored with its digest.
  llvm::Error writeRecord(const Path &Name, llvm::StringRef Content) const;
  std::optional<std::string> readRecord(const Path &Name) const;
  /// The names of the records in \p Directory.
  std::vector<Path> listRecords(const Path &Directory) const;

  /// A file, such as a program, is used by its path. addFile moves \p Source,
  /// which is on the same file system, into the store.
  llvm::Expected<Path> addFile(const Path &Name, const Path &Source) const;
  std::optional<Path> findFile(const Path &Name) const;

  /// The digest of the contents of \p Files, which are outside the store. They
  /// are read only if one has changed since the last call.
  llvm::Expected<std::string> computeDigest(llvm::ArrayRef<Path> Files) const;

private:
  Path Root;
};

/// Whether \p Hash maps the content of \p File to \p Digest. The file is read
/// only if this process has not verified it since its last modification.
bool hasDigest(const Path &File, llvm::StringRef Digest,
               std::string (*Hash)(llvm::StringRef));

/// Changes whenever one of \p Files is written, replaced, created or removed.
std::string computeStatusDigest(llvm::ArrayRef<Path> Files);

} // namespace regbench

#endif
