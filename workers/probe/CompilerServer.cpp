#include "workers/probe/CompilerServer.h"

#include "support/Bytes.h"
#include "support/Doorbell.h"
#include "support/Error.h"
#include "workers/probe/Implementations.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/personality.h>
#include <sys/wait.h>

using namespace llvm;
using namespace std::chrono;
using regbench::probe::Mode;
using regbench::probe::Obstacle;

namespace regbench {

template <size_t Size> static Error store(char (&Field)[Size], StringRef Text) {
  if (Text.size() >= Size)
    return inputError("a path or a command is over the limit of " +
                      Twine(Size - 1) + " bytes; shorten it");
  *llvm::copy(Text, Field) = '\0';
  return Error::success();
}

/// The first line of a file of /proc or /sys. Empty if there is no such file.
static std::string readKernelSetting(const char *File) {
  const auto Buffer = MemoryBuffer::getFileAsStream(File);
  return Buffer ? (*Buffer)->getBuffer().trim().str() : "";
}

/// On a hybrid processor the hardware counter counts only on performance cores,
/// so this restricts the thread, and the processes that it starts, to those.
static void pinToPerformanceCores() {
  const std::string List = readKernelSetting("/sys/devices/cpu_core/cpus");
  cpu_set_t Cores;
  CPU_ZERO(&Cores);
  for (const StringRef Range : split(List, ',')) {
    unsigned First = 0, Last = 0;
    if (!to_integer(Range.split('-').first, First, 10))
      return;
    for (Last = to_integer(Range.split('-').second, Last, 10) ? Last : First;
         First <= Last; ++First)
      CPU_SET(First, &Cores);
  }
  ::sched_setaffinity(0, sizeof(Cores), &Cores);
}

Expected<std::unique_ptr<CompilerServer>>
CompilerServer::start(const ProbeOptions &Options, const Path &Folder,
                      const std::stop_token &Stop) {
  auto S = std::make_unique<CompilerServer>();
  ASSIGN_OR_RETURN(const Descriptor Shared, memoryFile());
  std::error_code Code =
      sys::fs::resize_file(Shared.get(), sizeof(probe::Exchange));
  if (!Code)
    S->Mapping = {Shared.get(), sys::fs::mapped_file_region::readwrite,
                  sizeof(probe::Exchange), 0, Code};
  if (Code)
    return systemError("share memory with the compiler", Code);
  probe::Request &In = S->exchange().In;
  std::string ProfiledNames =
      Options.ProfiledRow.empty() ? "" : Options.ProfiledRow + "\n";
  if ((S->Aliases = Options.Aliases))
    for (const auto &[Alias, Row] : *Options.Aliases)
      if (Row == Options.ProfiledRow)
        ProfiledNames += Alias.substr(Alias.find('/') + 1) + "\n";
  RETURN_IF_ERROR(store(In.ProfiledRow, ProfiledNames));
  In.OnlyInitializers = Options.OnlyInitializers;
  In.FiltersVerifier = Options.FiltersVerifier;
  if (Options.Traced.size() <= probe::MaxTracedAddresses) {
    In.TracedCount = S->TracedCount = Options.Traced.size();
    llvm::copy(Options.Traced, In.Traced);
  }
  for (Descriptor *Stream : {&S->Stdout, &S->Stderr, &S->Profile}) {
    ASSIGN_OR_RETURN(*Stream, memoryFile());
  }
  ASSIGN_OR_RETURN(
      const Descriptor Runtime,
      openFile(installRoot() / "lib/regbench/probe-runtime.so", O_RDONLY));
  ASSIGN_OR_RETURN(auto Ends, socketPair());
  S->Socket = std::move(Ends.first);

  Command Compiler{.Args = {Options.Compiler},
                   .Environment = loaderEnvironment(),
                   .InheritEnvironment = false,
                   .View = viewOfProgram(Options.Compiler)};
  Compiler.View->Writable = {Folder};
  // The runtime reserves far more than it lets a case use.
  Compiler.View->MemoryBytes = 0;
  // The runtime goes by descriptor because LD_PRELOAD cannot hold a space. The
  // thresholds keep malloc on the break, whose pages stay mapped. With the
  // other two settings, malloc never sorts or merges the small chunks that
  // earlier passes freed, which would charge their work to a later pass.
  append_range(Compiler.Environment,
               std::initializer_list<std::string>{
                   "LD_PRELOAD=/proc/self/fd/" + itostr(probe::RuntimeFD),
                   "LD_BIND_NOW=1",
                   "GLIBC_TUNABLES=glibc.malloc.mmap_threshold=0x2000000:"
                   "glibc.malloc.trim_threshold=0x40000000:"
                   "glibc.malloc.tcache_count=65535:glibc.malloc.mxfast=0"});
  {
    const Descriptor Theirs = std::move(Ends.second);
    if (Options.Counter == v1::COUNTER_HARDWARE_INSTRUCTIONS)
      pinToPerformanceCores();
    // A personality belongs to one thread, and its children inherit it.
    const int Before = ::personality(ADDR_NO_RANDOMIZE);
    Expected<Process> Started = Process::start(
        Compiler,
        {-1, -1, S->Stderr.get(), Shared.get(), Theirs.get(), S->Stdout.get(),
         S->Stderr.get(), S->Profile.get(), Runtime.get()});
    if (Before != -1)
      ::personality(Before);
    if (!Started)
      return Started.takeError();
    S->Child.emplace(std::move(*Started));
  }
  if (awaitReply(S->Socket, minutes(2), Stop) == HelperReply::Answered) {
    // LLVM hashes addresses, so counts under random addresses are not exact.
    if (Options.Counter == v1::COUNTER_CPU_TIME ||
        S->exchange().HasFixedAddresses ||
        readKernelSetting("/proc/sys/kernel/randomize_va_space") == "0")
      return S;
    return createError(
        v1::ERROR_CODE_WORKER_TOOLCHAIN,
        "address randomization cannot be turned off, so instruction "
        "counts would not be exact; allow personality(ADDR_NO_RANDOMIZE) "
        "in the seccomp profile");
  }
  if (const auto Ended = S->Child->wait(seconds(1), Stop);
      Stop.stop_requested() || (Ended && isSentFromOutside(Ended->Signal)))
    return failure(Options.Compiler.string() + " was killed as it started");
  ASSIGN_OR_RETURN(const std::string Complaint, readAll(S->Stderr));
  return inputError(Options.Compiler.string() +
                    " did not reach its main with the probe loaded; it has to "
                    "start, and to be linked to the shared C library" +
                    (Complaint.empty() ? "" : "\n") + toText(Complaint));
}

Error CompilerServer::fillRequest(const Invocation &What, Mode How) {
  probe::Request &In = exchange().In;
  In.How = How;
  In.Layout = What.Layout;
  In.CpuMillis = What.Limit.CpuTime.count();
  In.MemoryBytes = What.Limit.MemoryBytes;
  In.SkipsRedundantVerification = What.SkipsRedundantVerification;
  std::vector<std::string> Strings = {"llc"};
  append_range(Strings, What.Args);
  In.ArgCount = Strings.size();
  append_range(Strings, environmentFor(What));
  In.EnvironmentCount = Strings.size() - In.ArgCount;
  if (Strings.size() > probe::MaxStrings)
    return inputError("a command has over " + Twine(probe::MaxStrings) +
                      " arguments; shorten it");
  RETURN_IF_ERROR(store(In.Strings, join(Strings, StringRef("\0", 1))));
  RETURN_IF_ERROR(store(In.Folder, What.Folder.native()));
  return store(In.Stdin, What.StdinFile.empty() ? "/dev/null" : What.StdinFile);
}

/// The compiler can write to the reply, so nothing in it is trusted.
static std::string nameOf(const probe::Row &Row) {
  const StringRef Name(Row.Name, ::strnlen(Row.Name, sizeof(Row.Name)));
  return Name.empty() ? "(unnamed pass)" : toText(Name);
}

Error CompilerServer::readCosts(const std::string &Target,
                                Execution &Run) const {
  const probe::Reply &Out = exchange().Out;
  for (const probe::Row &Row : ArrayRef(Out.Rows).take_front(Out.RowCount)) {
    std::string Name = nameOf(Row);
    if (Aliases)
      for (const std::string &Key : {Name, Target + "/" + Name})
        if (const auto It = Aliases->find(Key); It != Aliases->end())
          Name = It->second;
    if (Row.Cost)
      Run.Rows[Name] += Row.Cost;
    if (Row.Traced)
      Run.TracedRows.push_back(std::move(Name));
  }
  Run.Entered = Run.PartiallyEntered;
  if (!*exchange().In.ProfiledRow)
    return Error::success();
  ASSIGN_OR_RETURN(const std::string Bytes, readAll(Profile));
  return RowProfile::parse(Bytes).moveInto(Run.Profile);
}

Expected<Execution> CompilerServer::run(const Invocation &What, Mode How,
                                        Obstacle &Why,
                                        const std::stop_token &Stop) {
  RETURN_IF_ERROR(fillRequest(What, How));
  for (const Descriptor *Stream : {&Stdout, &Stderr, &Profile})
    RETURN_IF_ERROR(rewrite(*Stream, ""));
  const HelperReply Woken = ring(Socket, What.Limit.wallTime(), Stop);
  const bool Answered = Woken == HelperReply::Answered;
  const probe::Reply &Out = exchange().Out;
  if (!Answered || Out.Spoilt)
    Child.reset();
  if (Woken == HelperReply::Stopped)
    return failure("the case was stopped");
  if (Answered && Out.Errno)
    return systemError("start a case in " + What.Folder.string(),
                       {Out.Errno, std::generic_category()});

  if (Answered && Out.Why == Obstacle::AddressSpace)
    return createError(v1::ERROR_CODE_WORKER_TOOLCHAIN,
                       "the probe cannot reserve 5 GiB of address space; raise "
                       "`ulimit -v`, or set vm.overcommit_memory to 0");

  Execution Run{.PeakBytes = Out.PeakBytes,
                .CpuTime = microseconds(Out.CpuMicros)};
  ASSIGN_OR_RETURN(Run.Result.Stdout, readAll(Stdout));
  ASSIGN_OR_RETURN(Run.Result.Stderr, readAll(Stderr));
  Run.PartiallyEntered.resize(divideCeil(TracedCount, 8));
  for (size_t I = 0; Answered && !Out.Spoilt && I < TracedCount; ++I)
    Run.PartiallyEntered[I / 8] |= bool(Out.Entered[I]) << I % 8;
  // A case that takes the server down with it has corrupted their memory.
  const int Status = Answered ? Out.WaitStatus : SIGKILL;
  setEnding(Run.Result, WEXITSTATUS(Status),
            WIFSIGNALED(Status) ? WTERMSIG(Status) : 0);
  Why = Out.Why;
  if (Woken == HelperReply::TimedOut)
    Run.Result.How = Ending::TimedOut;
  else if (Why == Obstacle::MemoryLimit)
    Run.Result.How = Ending::OutOfMemory;

  if (Run.Result.How == Ending::TimedOut ||
      Run.Result.How == Ending::OutOfMemory) {
    Why = Obstacle::None;
    if (Out.CurrentRow && Out.CurrentRow < probe::MaxRows)
      Run.Result.LastPass = nameOf(Out.Rows[Out.CurrentRow]);
  } else if (Run.Result.How == Ending::Signalled) {
    if (How == Mode::Translated && Why == Obstacle::None)
      Why = Obstacle::Signal;
  } else if (Out.Complete && Why == Obstacle::None) {
    RETURN_IF_ERROR(readCosts(What.Target, Run));
  }
  return Run;
}

} // namespace regbench
