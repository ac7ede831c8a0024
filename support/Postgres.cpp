// Server and clients reach the folder through a descriptor, as /proc/PID/fd/N.
// That keeps the socket's path short and plain, and lets an unprivileged server
// work below a folder that only root can enter.

#include "support/Postgres.h"

#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

#include <csignal>
#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

namespace regbench {
namespace {

const std::string InheritedFolder = "/proc/self/fd/3";

std::string contentOrEmpty(const Path &File) {
  return expectedToOptional(readFile(File)).value_or("");
}

/// The programs of the version that made \p Data, or else of the newest.
Expected<Path> findPrograms(const Path &Data) {
  const Path Versions = "/usr/lib/postgresql";
  const std::string Wanted =
      StringRef(contentOrEmpty(Data / "PG_VERSION")).trim().str();
  std::error_code Ignored;
  unsigned Best = 0;
  for (const Path &Entry : fs::directory_iterator(Versions, Ignored))
    if (unsigned Version = 0;
        to_integer(Entry.filename().string(), Version, 10) &&
        (Wanted.empty() || Entry.filename() == Wanted) &&
        fs::exists(Entry / "bin/initdb", Ignored))
      Best = std::max(Best, Version);
  if (Best)
    return Versions / std::to_string(Best) / "bin";
  if (ErrorOr<std::string> OnPath = sys::findProgramByName("initdb"))
    return Path(*OnPath).parent_path();
  return failure("cannot find the PostgreSQL " + Wanted +
                 (Wanted.empty() ? "" : " ") +
                 "server; install the package postgresql");
}

/// The server's processes inherit the lock, so whoever gets it knows that none
/// of them is left. One whose owner was killed needs a moment to end.
Expected<Descriptor> claim(const Path &Folder) {
  ASSIGN_OR_RETURN(Descriptor Opened, openFile(Folder, O_RDONLY | O_DIRECTORY));
  const auto Deadline = std::chrono::steady_clock::now() + 10s;
  while (true) {
    ASSIGN_OR_RETURN(const bool Free,
                     tryLock(Opened, LOCK_EX, Folder.string()));
    if (Free)
      break;
    if (std::chrono::steady_clock::now() > Deadline)
      return inputError("another regbench is using " + Folder.string() +
                        "; wait for it, or choose another --state");
    std::this_thread::sleep_for(20ms);
  }
  if (::fchmod(Opened.get(), 0700) != 0)
    return errnoError("make " + Folder.string() + " private");
  return Opened;
}

/// PostgreSQL refuses to run as root. Gives \p Folder to another user, and
/// returns the words that run a command as that user.
Expected<std::vector<std::string>> dropRoot(const Path &Folder) {
  if (::geteuid() != 0)
    return std::vector<std::string>();
  const passwd *User = ::getpwnam("postgres");
  if (!User)
    User = ::getpwnam("nobody");
  if (!User)
    return failure("PostgreSQL cannot run as root, and there is no user "
                   "postgres or nobody; run regbench as an ordinary user");
  const std::string Owner = std::to_string(User->pw_uid);
  const std::string Group = std::to_string(User->pw_gid);
  if (struct stat Status;
      ::stat(Folder.c_str(), &Status) != 0 || Status.st_uid != User->pw_uid)
    RETURN_IF_ERROR(commandOutput({.Args = {"chown", "-RH", Owner + ":" + Group,
                                            "--", Folder}})
                        .takeError());
  return std::vector<std::string>{"setpriv", "--reuid=" + Owner,
                                  "--regid=" + Group, "--clear-groups",
                                  "--pdeathsig=keep"};
}

/// Runs PostgreSQL's programs on one folder.
struct Launcher {
  Path Folder;
  Path Programs;
  std::vector<std::string> Prefix;
  int FolderHandle;
  Descriptor Log;

  Expected<Process> start(const char *Program, ArrayRef<std::string> Args,
                          int OrphanSignal) const {
    Command What{.Args = Prefix,
                 .Folder = "/",
                 .Environment = {"LC_ALL=C", "TZ=UTC"},
                 .InheritEnvironment = false};
    What.Args.push_back(Programs / Program);
    append_range(What.Args, Args);
    return Process::start(What, {-1, Log.get(), Log.get(), FolderHandle},
                          OrphanSignal);
  }

  Error failed(StringRef Action) const {
    const std::string Text = contentOrEmpty(Folder / "log");
    StringRef Cause = StringRef(Text).trim().rsplit('\n').second;
    for (StringRef Mark : {"error: ", "FATAL: ", "PANIC: "})
      if (const size_t At = Text.find(Mark); At != std::string::npos)
        Cause = StringRef(Text).substr(At + Mark.size()).split('\n').first;
    return failure("cannot " + Action + " the database in " + Folder.string() +
                   ": " + Cause.trim() +
                   "; check that the disk has space, and see " +
                   (Folder / "log").string());
  }
};

/// The data folder appears only once it is whole.
Error initialize(const Launcher &Launch, bool Durable) {
  const Path Draft = Launch.Folder / "draft";
  RETURN_IF_ERROR(removeAll(Draft));
  std::vector<std::string> Args = {"--pgdata=" + InheritedFolder + "/draft",
                                   "--username=regbench", "--auth=trust",
                                   "--encoding=UTF8", "--locale=C"};
  if (!Durable)
    Args.push_back("--no-sync");
  ASSIGN_OR_RETURN(Process Child, Launch.start("initdb", Args, SIGKILL));
  if (Child.wait()->Code != 0)
    return Launch.failed("create");
  if (::rename(Draft.c_str(), (Launch.Folder / "data").c_str()) != 0)
    return errnoError("rename " + Draft.string());
  return Error::success();
}

} // namespace

Expected<std::unique_ptr<PostgresServer>>
PostgresServer::start(const Path &Folder, Durability Mode) {
  const bool Durable = Mode == Durability::Durable;
  const Path Data = Folder / "data";
  RETURN_IF_ERROR(createFolder(Folder));
  ASSIGN_OR_RETURN(Descriptor Handle, claim(Folder));
  Launcher Launch{.Folder = Folder, .FolderHandle = Handle.get()};
  ASSIGN_OR_RETURN(Launch.Programs, findPrograms(Data));
  ASSIGN_OR_RETURN(Launch.Prefix, dropRoot(Folder));
  ASSIGN_OR_RETURN(Launch.Log,
                   openFile(Folder / "log", O_WRONLY | O_CREAT | O_TRUNC |
                                                O_APPEND | O_NOFOLLOW));
  if (std::error_code Ignored; !fs::exists(Data, Ignored))
    RETURN_IF_ERROR(initialize(Launch, Durable));

  // After a crash these name a process id that may have been used again.
  RETURN_IF_ERROR(removeAll(Data / "postmaster.pid"));
  RETURN_IF_ERROR(removeAll(Folder / ".s.PGSQL.5432.lock"));
  ASSIGN_OR_RETURN(
      Process Server,
      Launch.start("postgres",
                   {"-D", InheritedFolder + "/data", "-k", InheritedFolder,
                    "--port=5432", "--listen_addresses=", "--jit=off",
                    "--max_wal_size=128MB", "--min_wal_size=32MB",
                    "--dynamic_shared_memory_type=mmap",
                    Durable ? "--fsync=on" : "--fsync=off"},
                   SIGINT));
  while (
      !StringRef(contentOrEmpty(Data / "postmaster.pid")).contains("\nready"))
    if (Server.wait(5ms))
      return Launch.failed("start");
  return std::unique_ptr<PostgresServer>(
      new PostgresServer(std::move(Handle), std::move(Server)));
}

PostgresServer::~PostgresServer() {
  // A fast shutdown, and failing that an immediate one.
  for (const int Signal : {SIGINT, SIGQUIT}) {
    Server.signal(Signal);
    Server.wait(10s);
  }
}

std::string PostgresServer::url(StringRef Database) const {
  return "host=/proc/" + std::to_string(::getpid()) + "/fd/" +
         std::to_string(Folder.get()) +
         " port=5432 user=regbench dbname=" + Database.str();
}

} // namespace regbench
