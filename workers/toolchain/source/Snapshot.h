// The files that a build of one revision can read, each named by its content.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_SOURCE_SNAPSHOT_H
#define REGBENCH_WORKERS_TOOLCHAIN_SOURCE_SNAPSHOT_H

#include "regbench/v1/submission.pb.h"
#include "support/Git.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VersionTuple.h"

#include <map>

namespace regbench::toolchain {

/// From a path to a name for the file's content.
using FileIds = std::map<std::string, std::string, std::less<>>;

/// Paths are relative to a workspace: the repository's files are under src/,
/// and generated ones under build/.
class Snapshot {
public:
  /// \p Side is SIDE_UNSPECIFIED for the release.
  static llvm::Expected<Snapshot> read(const SourceTree &Source, v1::Side Side);

  /// Changes whenever including \p File could give other text: with its
  /// content, and with the set of files of the same name that could hide it.
  std::string idOf(llvm::StringRef File) const;

  bool hasTarget(llvm::StringRef Target) const;
  /// The entry of \p File in Sources or Generated. Empty if it has none.
  llvm::StringRef getContentId(llvm::StringRef File) const;

  SourceTree Source;
  v1::Side Side;
  /// Such as "the head", for messages.
  std::string Name;
  llvm::VersionTuple Version;
  /// With git's object ids.
  FileIds Sources;
  /// With the digests of cached blobs.
  FileIds Generated;

private:
  Snapshot(SourceTree Source, v1::Side Side);

  /// From a file name to the paths that end in it.
  llvm::StringMap<std::string> Namesakes;
};

/// The object id of each file that a build can read, by its repository path.
llvm::Expected<std::map<std::string, std::string>>
listBuildFiles(const SourceTree &Source);

/// Whether \p File is in a folder that llc's or TableGen's units include from.
bool isOnIncludePath(llvm::StringRef File);

/// The paths that are in only one of the two, or differ in content.
std::vector<std::string> differingFiles(const FileIds &A, const FileIds &B);

/// As text for the cache, and back.
std::string serialize(const FileIds &Files);
FileIds parseFileIds(llvm::StringRef Text);

} // namespace regbench::toolchain

#endif
