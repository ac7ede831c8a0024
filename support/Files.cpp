#include "support/Files.h"

#include "support/Bytes.h"
#include "support/Error.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
namespace fs = std::filesystem;

namespace regbench {

Descriptor::~Descriptor() {
  if (FD >= 0)
    ::close(FD);
}

Expected<Descriptor> openFile(const Path &File, int Flags) {
  Descriptor Opened(::open(File.c_str(), Flags | O_CLOEXEC, 0666));
  if (!Opened)
    return errnoError("open " + File.string());
  return Opened;
}

Error writeAll(int FD, StringRef Content, const Twine &Name) {
  raw_fd_ostream Stream(FD, /*shouldClose=*/false, /*unbuffered=*/true);
  Stream << Content;
  const std::error_code Code = Stream.error();
  Stream.clear_error();
  return Code ? systemError("write " + Name, Code) : Error::success();
}

Error rewrite(const Descriptor &File, StringRef Content) {
  if (::ftruncate(File.get(), Content.size()) != 0)
    return errnoError("resize an open file");
  ::lseek(File.get(), 0, SEEK_SET);
  RETURN_IF_ERROR(writeAll(File.get(), Content, "an open file"));
  ::lseek(File.get(), 0, SEEK_SET);
  return Error::success();
}

Expected<std::pair<Descriptor, Descriptor>> socketPair() {
  int Ends[2];
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
    return errnoError("create a socket");
  return std::pair(Descriptor(Ends[0]), Descriptor(Ends[1]));
}

Expected<Descriptor> memoryFile(StringRef Content) {
  Descriptor File(::memfd_create("regbench", MFD_CLOEXEC));
  if (!File)
    return errnoError("create a file in memory");
  if (!Content.empty())
    RETURN_IF_ERROR(rewrite(File, Content));
  return File;
}

Expected<std::string> readAll(const Descriptor &File) {
  struct stat Status;
  if (::fstat(File.get(), &Status) != 0)
    return errnoError("read a program's output");
  std::string Content(Status.st_size, '\0');
  size_t Done = 0;
  while (Done < Content.size()) {
    const ssize_t Read =
        ::pread(File.get(), Content.data() + Done, Content.size() - Done, Done);
    if (Read < 0)
      return errnoError("read a program's output");
    if (Read == 0)
      break;
    Done += Read;
  }
  Content.resize(Done);
  return Content;
}

Expected<std::unique_ptr<MemoryBuffer>> mapFile(const Path &File) {
  auto Buffer = MemoryBuffer::getFile(File.string(), /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return systemError("read " + File.string(), Buffer.getError());
  return std::move(*Buffer);
}

Expected<std::string> readFile(const Path &File) {
  ASSIGN_OR_RETURN(const auto Mapped, mapFile(File));
  return Mapped->getBuffer().str();
}

Error writeFile(const Path &File, StringRef Content) {
  if (File.has_parent_path())
    RETURN_IF_ERROR(createFolder(File.parent_path()));
  ASSIGN_OR_RETURN(Descriptor Opened,
                   openFile(File, O_WRONLY | O_CREAT | O_TRUNC));
  return writeAll(Opened.get(), Content, File.string());
}

Error writeFileAtomically(const Path &File, StringRef Content) {
  const Path TempFile = File.string() + ".tmp" + std::to_string(::gettid());
  Error E = writeFile(TempFile, Content);
  if (!E)
    E = renameDurably(TempFile, File);
  if (E)
    ::unlink(TempFile.c_str());
  return E;
}

Error renameDurably(const Path &Source, const Path &Destination) {
  ASSIGN_OR_RETURN(const Descriptor File, openFile(Source, O_RDONLY));
  if (::fdatasync(File.get()) != 0 ||
      ::rename(Source.c_str(), Destination.c_str()) != 0)
    return errnoError("write " + Destination.string());
  return Error::success();
}

Error createFolder(const Path &Folder) {
  std::error_code Code;
  fs::create_directories(Folder, Code);
  return Code ? systemError("create " + Folder.string(), Code)
              : Error::success();
}

Error removeAll(const Path &FileOrFolder) {
  std::error_code Code;
  fs::remove_all(FileOrFolder, Code);
  return Code ? systemError("remove " + FileOrFolder.string(), Code)
              : Error::success();
}

Error checkFreeSpace(const Path &Directory, uint64_t RequiredBytes) {
  std::error_code Code;
  if (fs::space(Directory, Code).available >= RequiredBytes)
    return Error::success();
  return systemError("write in " + Directory.string(),
                     std::make_error_code(std::errc::no_space_on_device));
}

Expected<Descriptor> lockFile(const Path &File) {
  RETURN_IF_ERROR(createFolder(File.parent_path()));
  ASSIGN_OR_RETURN(Descriptor Lock, openFile(File, O_RDWR | O_CREAT));
  if (sys::RetryAfterSignal(-1, ::flock, Lock.get(), LOCK_EX) != 0)
    return errnoError("lock " + File.string());
  return Lock;
}

Expected<bool> tryLock(const Descriptor &File, int Mode, const Twine &Name) {
  if (::flock(File.get(), Mode | LOCK_NB) == 0)
    return true;
  if (errno != EWOULDBLOCK)
    return errnoError("lock " + Name);
  return false;
}

Expected<ScratchFolder> ScratchFolder::create() {
  SmallString<128> Name;
  if (const auto Code = sys::fs::createUniqueDirectory("regbench", Name))
    return systemError("create a temporary folder", Code);
  return ScratchFolder(fs::absolute(Name.c_str()));
}

ScratchFolder::~ScratchFolder() {
  if (!Folder.empty())
    consumeError(removeAll(Folder));
}

bool isContainedPath(StringRef Name) {
  const Path Parsed(Name.str());
  return !Name.empty() && !Name.contains('\0') && Parsed.is_relative() &&
         std::find(Parsed.begin(), Parsed.end(), "..") == Parsed.end();
}

Path installRoot() {
  static const Path Root = [] {
    std::error_code Ignored;
    return fs::read_symlink("/proc/self/exe", Ignored)
        .parent_path()
        .parent_path();
  }();
  return Root;
}

const std::string &programDigest() {
  static const std::string Digest =
      digestOf(expectedToOptional(readFile("/proc/self/exe")).value_or(""));
  return Digest;
}

Path cacheRoot() {
  if (const char *Chosen = std::getenv("REGBENCH_CACHE"))
    return fs::absolute(Chosen);
  SmallString<128> Folder;
  sys::path::cache_directory(Folder);
  return Path(std::string(Folder)) / "regbench";
}

} // namespace regbench
