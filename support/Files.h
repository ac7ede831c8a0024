// Files and folders, with errors that name the path.

#ifndef REGBENCH_SUPPORT_FILES_H
#define REGBENCH_SUPPORT_FILES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <filesystem>
#include <string>
#include <utility>

namespace regbench {

using Path = std::filesystem::path;

/// Owns a file descriptor.
class Descriptor {
public:
  Descriptor() = default;
  explicit Descriptor(int FD) : FD(FD) {}
  Descriptor(Descriptor &&Other) noexcept : FD(std::exchange(Other.FD, -1)) {}
  Descriptor &operator=(Descriptor &&Other) noexcept {
    std::swap(FD, Other.FD);
    return *this;
  }
  ~Descriptor();

  int get() const { return FD; }
  explicit operator bool() const { return FD >= 0; }

private:
  int FD = -1;
};

llvm::Expected<Descriptor> openFile(const Path &File, int Flags);

/// An unnamed file in memory that holds \p Content, positioned at its start.
llvm::Expected<Descriptor> memoryFile(llvm::StringRef Content = "");

/// Writes at the descriptor's position. \p Name is for the error.
llvm::Error writeAll(int FD, llvm::StringRef Content, const llvm::Twine &Name);

/// Replaces all that an open regular file holds, and goes to its start.
llvm::Error rewrite(const Descriptor &File, llvm::StringRef Content);

/// Two connected stream sockets.
llvm::Expected<std::pair<Descriptor, Descriptor>> socketPair();

/// Everything in an open regular file, wherever its position is.
llvm::Expected<std::string> readAll(const Descriptor &File);

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> mapFile(const Path &File);

llvm::Expected<std::string> readFile(const Path &File);

/// Creates the file's folders too.
llvm::Error writeFile(const Path &File, llvm::StringRef Content);

/// As writeFile, but durable, and no reader ever sees a part of the content.
llvm::Error writeFileAtomically(const Path &File, llvm::StringRef Content);

/// Flushes \p Source to the disk, and then renames it to \p Destination.
llvm::Error renameDurably(const Path &Source, const Path &Destination);

llvm::Error createFolder(const Path &Folder);

/// Removes a file or a whole folder. It is no error if there is none.
llvm::Error removeAll(const Path &FileOrFolder);

/// An ERROR_CODE_DISK_FULL error if the file system of \p Directory has less
/// than \p RequiredBytes available.
llvm::Error checkFreeSpace(const Path &Directory, uint64_t RequiredBytes);

/// Waits for an exclusive lock, against other threads and processes alike. It
/// is held until the descriptor closes.
llvm::Expected<Descriptor> lockFile(const Path &File);

/// Takes a lock as flock does, unless that would mean waiting.
llvm::Expected<bool> tryLock(const Descriptor &File, int Mode,
                             const llvm::Twine &Name);

/// A new temporary folder that is removed with this object.
class ScratchFolder {
public:
  static llvm::Expected<ScratchFolder> create();

  ScratchFolder(ScratchFolder &&Other) noexcept
      : Folder(std::exchange(Other.Folder, {})) {}
  ~ScratchFolder();

  const Path &path() const { return Folder; }
  Path operator/(const Path &Name) const { return Folder / Name; }

private:
  explicit ScratchFolder(Path Folder) : Folder(std::move(Folder)) {}

  Path Folder;
};

/// Whether \p Name is relative and stays inside the folder it is joined to.
bool isContainedPath(llvm::StringRef Name);

/// The folder above bin/: the build folder, or the installation prefix. Other
/// parts of the product are in its lib/regbench and share/regbench.
Path installRoot();

/// Tells this build of regbench from every other.
const std::string &programDigest();

/// Where downloads that all state folders share are kept: $REGBENCH_CACHE, or
/// regbench under the user's cache folder.
Path cacheRoot();

} // namespace regbench

#endif
