#include "support/cache/Eviction.h"

#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"

#include <chrono>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

using namespace llvm;
namespace fs = std::filesystem;

namespace regbench {
namespace {

constexpr const char *PinDirectory = "pins";
constexpr uint64_t BlockBytes = 512;

using UseTime = std::pair<time_t, long>;

struct Entry {
  UseTime LastUse;
  uint64_t Bytes = 0;
  Path File;
  bool IsDirectory = false;
};

Path getLockPath(const Path &Directory) { return Directory.string() + ".lock"; }

/// All zero if \p File does not exist.
struct stat getStatus(const Path &File) {
  struct stat Status = {};
  ::lstat(File.c_str(), &Status);
  return Status;
}

UseTime getLastUse(const Path &File) {
  const timespec Time = getStatus(File).st_atim;
  return {Time.tv_sec, Time.tv_nsec};
}

std::vector<Path> listDirectory(const Path &Directory) {
  std::vector<Path> Children;
  std::error_code Code;
  for (fs::directory_iterator It(Directory, Code), End; It != End;
       It.increment(Code))
    Children.push_back(It->path());
  return Children;
}

/// Null if another descriptor holds the lock.
Descriptor tryLockFile(const Path &LockFile) {
  Descriptor Lock(::open(LockFile.c_str(), O_RDWR | O_CLOEXEC));
  if (Lock && ::flock(Lock.get(), LOCK_EX | LOCK_NB) == 0)
    return Lock;
  return {};
}

/// The bytes that \p File occupies. Appends the entries at or under it to
/// \p Entries, unless that is null.
uint64_t scanTree(const Path &File, std::vector<Entry> *Entries) {
  const struct stat Status = getStatus(File);
  uint64_t Bytes = Status.st_blocks * BlockBytes;
  if (!S_ISDIR(Status.st_mode)) {
    if (Entries && File.extension() != ".lock")
      Entries->push_back(
          {{Status.st_atim.tv_sec, Status.st_atim.tv_nsec}, Bytes, File});
    return Bytes;
  }
  const bool IsEntry = Entries && getStatus(getLockPath(File)).st_nlink;
  for (const Path &Child : listDirectory(File))
    Bytes += scanTree(Child, IsEntry ? nullptr : Entries);
  if (IsEntry)
    Entries->push_back(
        {getLastUse(getLockPath(File)), Bytes, File, /*IsDirectory=*/true});
  return Bytes;
}

/// The start of the oldest pin that is held, or else the present time.
UseTime findOldestPin(const Path &Root) {
  timespec Now;
  ::clock_gettime(CLOCK_REALTIME_COARSE, &Now);
  UseTime Oldest = {Now.tv_sec, Now.tv_nsec + 1};
  for (const Path &Pin : listDirectory(Root / PinDirectory))
    if (!tryLockFile(Pin))
      Oldest = std::min(Oldest, getLastUse(Pin));
  return Oldest;
}

/// False if \p Candidate is locked or has been used since \p OldestPin.
bool removeEntry(const Entry &Candidate, UseTime OldestPin) {
  const Path Marker =
      Candidate.IsDirectory ? getLockPath(Candidate.File) : Candidate.File;
  const Descriptor Lock =
      Candidate.IsDirectory ? tryLockFile(Marker) : Descriptor();
  if ((Candidate.IsDirectory && !Lock) || getLastUse(Marker) >= OldestPin)
    return false;
  std::error_code Code;
  fs::remove_all(Candidate.File, Code);
  // This fails unless the parent is empty.
  fs::remove(Candidate.File.parent_path(), Code);
  return true;
}

} // namespace

bool markUsed(const Path &File) {
  const timespec Times[] = {{0, UTIME_NOW}, {0, UTIME_OMIT}};
  return ::utimensat(AT_FDCWD, File.c_str(), Times, 0) == 0;
}

Expected<Descriptor> lockCachedDirectory(const Path &Directory) {
  ASSIGN_OR_RETURN(Descriptor Lock, lockFile(getLockPath(Directory)));
  markUsed(getLockPath(Directory));
  return Lock;
}

Expected<Descriptor> pinCache(const Path &Root) {
  RETURN_IF_ERROR(createFolder(Root / PinDirectory));
  for (unsigned Index = 0;; ++Index) {
    const Path Pin = getLockPath(Root / PinDirectory / std::to_string(Index));
    ASSIGN_OR_RETURN(Descriptor Lock, openFile(Pin, O_RDWR | O_CREAT));
    ASSIGN_OR_RETURN(const bool Locked, tryLock(Lock, LOCK_EX, Pin.string()));
    if (Locked) {
      markUsed(Pin);
      return Lock;
    }
  }
}

void evictCache(const Path &Root, uint64_t MaxBytes) {
  std::vector<Entry> Entries;
  uint64_t TotalBytes = 0;
  for (const Path &Child : listDirectory(Root))
    TotalBytes += scanTree(Child, &Entries);
  if (TotalBytes <= MaxBytes)
    return;
  std::ranges::sort(Entries, {}, &Entry::LastUse);
  const UseTime OldestPin = findOldestPin(Root);
  for (const Entry &Candidate : Entries)
    if (TotalBytes > MaxBytes && removeEntry(Candidate, OldestPin))
      TotalBytes -= Candidate.Bytes;
}

} // namespace regbench
