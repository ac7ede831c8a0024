#include "support/Process.h"

#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Program.h"

#include <climits>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono;

namespace regbench {
namespace {

/// All that a child needs before exec. The child shares the parent's memory,
/// so it allocates nothing.
struct Launch {
  std::string Program;
  std::vector<const char *> Args;
  std::vector<const char *> Environment;
  const char *Folder;
  std::vector<int> Descriptors;
  int OrphanSignal;
  pid_t Parent;
  int Errno = 0;
};

// posix_spawn cannot ask for a signal at the parent's death.
int launch(void *Argument) {
  Launch &L = *static_cast<Launch *>(Argument);
  for (int Signal = 1; Signal < NSIG; ++Signal)
    ::signal(Signal, SIG_DFL);
  sigset_t None;
  ::sigemptyset(&None);
  ::sigprocmask(SIG_SETMASK, &None, nullptr);
  ::setpgid(0, 0);
  ::prctl(PR_SET_PDEATHSIG, L.OrphanSignal);
  const int Count = L.Descriptors.size();
  for (int &FD : L.Descriptors)
    FD = ::fcntl(FD, F_DUPFD_CLOEXEC, Count);
  for (int I = 0; I < Count; ++I)
    ::dup2(L.Descriptors[I], I);
  ::close_range(Count, ~0U, 0);
  if (::getppid() == L.Parent && (!*L.Folder || ::chdir(L.Folder) == 0))
    ::execve(L.Program.c_str(), const_cast<char **>(L.Args.data()),
             const_cast<char **>(L.Environment.data()));
  L.Errno = errno;
  ::_exit(127);
}

/// Whether \p Entry ties git to one repository. git exports these variables to
/// hooks, aliases and `rebase --exec`, and they override `git -C`.
bool isGitRepositoryVariable(StringRef Entry) {
  // `git rev-parse --local-env-vars`, less the two that carry `git -c` options,
  // plus the two that receive-pack sets.
  static constexpr StringLiteral Names[] = {"ALTERNATE_OBJECT_DIRECTORIES",
                                            "COMMON_DIR",
                                            "CONFIG",
                                            "DIR",
                                            "GRAFT_FILE",
                                            "IMPLICIT_WORK_TREE",
                                            "INDEX_FILE",
                                            "INTERNAL_SUPER_PREFIX",
                                            "NAMESPACE",
                                            "NO_REPLACE_OBJECTS",
                                            "OBJECT_DIRECTORY",
                                            "PREFIX",
                                            "QUARANTINE_PATH",
                                            "REPLACE_REF_BASE",
                                            "SHALLOW_FILE",
                                            "WORK_TREE"};
  return Entry.consume_front("GIT_") &&
         is_contained(Names, Entry.split('=').first);
}

std::vector<const char *> environmentOf(const Command &What) {
  std::vector<const char *> Entries;
  for (const std::string &Entry : What.Environment)
    Entries.push_back(Entry.c_str());
  for (char **Entry = environ; What.InheritEnvironment && *Entry; ++Entry)
    if (!isGitRepositoryVariable(*Entry) &&
        none_of(What.Environment, [&](StringRef Given) {
          return Given.split('=').first == StringRef(*Entry).split('=').first;
        }))
      Entries.push_back(*Entry);
  Entries.push_back(nullptr);
  return Entries;
}

microseconds toDuration(timeval Time) {
  return seconds(Time.tv_sec) + microseconds(Time.tv_usec);
}

} // namespace

Expected<Process> Process::start(const Command &What, ArrayRef<int> Descriptors,
                                 int OrphanSignal) {
  if (What.View && sandboxIsEnabled()) {
    ASSIGN_OR_RETURN(const Descriptor Filter, systemCallFilter());
    std::vector<int> All = Descriptors.vec();
    All.resize(std::max<size_t>(All.size(), 3), -1);
    All.push_back(Filter.get());
    ASSIGN_OR_RETURN(Process Child,
                     start(confined(What, All.size() - 1), All, OrphanSignal));
    Child.Confined = true;
    return Child;
  }

  ErrorOr<std::string> Program = sys::findProgramByName(What.Args.front());
  if (!Program)
    return failure("cannot find " + What.Args.front() +
                   " on PATH; `regbench doctor` names its package");
  ASSIGN_OR_RETURN(Descriptor Null, openFile("/dev/null", O_RDWR));
  Launch L{.Program = *Program,
           .Environment = environmentOf(What),
           .Folder = What.Folder.c_str(),
           .Descriptors = Descriptors.vec(),
           .OrphanSignal = OrphanSignal,
           .Parent = ::getpid()};
  for (const std::string &Arg : What.Args)
    L.Args.push_back(Arg.c_str());
  L.Args.push_back(nullptr);
  L.Descriptors.resize(std::max<size_t>(Descriptors.size(), 3), -1);
  llvm::replace(L.Descriptors, -1, Null.get());

  sigset_t All, Before;
  ::sigfillset(&All);
  ::pthread_sigmask(SIG_SETMASK, &All, &Before);
  alignas(16) char Stack[32768];
  int Handle = -1;
  const pid_t Id =
      ::clone(launch, std::end(Stack),
              CLONE_VM | CLONE_VFORK | CLONE_PIDFD | SIGCHLD, &L, &Handle);
  const int Errno = Id < 0 ? errno : L.Errno;
  ::pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  Process Child(Id, Descriptor(Handle));
  if (Errno)
    return systemError("run " + What.Args.front(),
                       {Errno, std::generic_category()});
  return Child;
}

bool isSentFromOutside(int Signal) {
  return is_contained({SIGHUP, SIGINT, SIGKILL, SIGTERM}, Signal);
}

Process::~Process() {
  if (!Handle)
    return;
  signal(SIGKILL);
  wait();
}

void Process::signal(int Signal) const {
  if (!Ended)
    ::kill(Id, Signal);
}

std::optional<ExitStatus> Process::wait(std::optional<milliseconds> Timeout,
                                        const std::stop_token &Stop) {
  if (Ended || waitReadable(Handle, Timeout, Stop) != Readiness::Ready)
    return Ended;
  // The group's id cannot be reused before its leader is reaped.
  ::kill(-Id, SIGKILL);
  int Status = 0;
  rusage Usage{};
  sys::RetryAfterSignal(-1, ::wait4, Id, &Status, 0, &Usage);
  Ended = {.Code = WIFEXITED(Status) ? WEXITSTATUS(Status) : -1,
           .Signal = WIFSIGNALED(Status) ? WTERMSIG(Status) : 0,
           .CpuTime = toDuration(Usage.ru_utime) + toDuration(Usage.ru_stime),
           .PeakResidentBytes = uint64_t(Usage.ru_maxrss) * 1024};
  // bubblewrap passes a signal on as a shell does.
  constexpr int SignalBase = 128;
  if (Confined && Ended->Code > SignalBase)
    Ended->Signal = std::exchange(Ended->Code, -1) - SignalBase;
  return Ended;
}

Readiness waitReadable(const Descriptor &File,
                       std::optional<milliseconds> Timeout,
                       const std::stop_token &Stop) {
  const Descriptor Wake(Stop.stop_possible() ? ::eventfd(0, EFD_CLOEXEC) : -1);
  const std::stop_callback OnStop(Stop,
                                  [&] { ::eventfd_write(Wake.get(), 1); });
  pollfd Files[] = {{File.get(), POLLIN}, {Wake.get(), POLLIN}};
  sys::RetryAfterSignal(-1, ::poll, std::data(Files), 2,
                        Timeout ? Timeout->count() : -1);
  if (Files[0].revents)
    return Readiness::Ready;
  return Files[1].revents ? Readiness::Stopped : Readiness::TimedOut;
}

/// False if \p Child is still running when a timeout of \p Options expires or a
/// stop is requested.
static bool waitForExit(Process &Child, const Command &Options,
                        const Descriptor &Stderr) {
  if (!Options.IdleTimeout)
    return Child.wait(Options.Timeout, Options.Stop).has_value();
  const auto Start = steady_clock::now();
  auto LastOutput = Start;
  for (off_t Size = 0; !Child.wait(milliseconds(200), Options.Stop);) {
    const auto Now = steady_clock::now();
    if (struct stat Status;
        ::fstat(Stderr.get(), &Status) == 0 &&
        std::exchange(Size, Status.st_size) != Status.st_size)
      LastOutput = Now;
    if (Options.Stop.stop_requested() ||
        Now - LastOutput > *Options.IdleTimeout ||
        (Options.Timeout && Now - Start > *Options.Timeout))
      return false;
  }
  return true;
}

Expected<CommandResult> runCommand(const Command &What) {
  ASSIGN_OR_RETURN(Descriptor In, memoryFile(What.Input));
  ASSIGN_OR_RETURN(Descriptor Out, memoryFile());
  ASSIGN_OR_RETURN(Descriptor Err, memoryFile());
  // Several processes may share this stream, and only appends are atomic. The
  // other stays seekable, which llc needs to write an object file.
  ::fcntl(Err.get(), F_SETFL, O_APPEND);
  ASSIGN_OR_RETURN(Process Child,
                   Process::start(What, {In.get(), Out.get(), Err.get()}));
  CommandResult Result;
  if (!waitForExit(Child, What, Err)) {
    if (What.Stop.stop_requested())
      return failure(What.Args.front() + " was stopped");
    Result.TimedOut = true;
    Child.signal(SIGKILL);
  }
  Result.Status = *Child.wait();
  ASSIGN_OR_RETURN(Result.Stdout, readAll(Out));
  ASSIGN_OR_RETURN(Result.Stderr, readAll(Err));
  return Result;
}

Expected<std::string> commandOutput(const Command &What) {
  ASSIGN_OR_RETURN(CommandResult Result, runCommand(What));
  if (!Result.succeeded())
    return failure(What.Args.front() +
                   (Result.TimedOut ? " timed out: " : " failed: ") +
                   StringRef(Result.Stderr).trim());
  return std::move(Result.Stdout);
}

Expected<std::vector<Path>>
listSharedLibraries(const Path &Program, std::optional<SandboxView> View) {
  Command Trace{.Args = {Program, "--version"},
                .Environment = {"LD_TRACE_LOADED_OBJECTS=1"},
                .View = std::move(View),
                .Timeout = seconds(30)};
  ASSIGN_OR_RETURN(const std::string Lines, commandOutput(Trace));
  std::vector<Path> Libraries;
  // Each line is "NAME => PATH (ADDRESS)".
  for (const StringRef Line : split(Lines, '\n'))
    if (const StringRef File = Line.split(" => ").second.rsplit(" (").first;
        File.starts_with("/"))
      Libraries.push_back(Path(File.str()).lexically_normal());
  return Libraries;
}

std::string hostName() {
  char Name[HOST_NAME_MAX + 1] = {};
  ::gethostname(Name, HOST_NAME_MAX);
  return Name;
}

} // namespace regbench
