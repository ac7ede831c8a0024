// A native case runs in a fork. A translated case runs in a child that shares
// this process's memory, which is restored afterwards. That spares it the page
// faults that are most of a small case's time, and keeps its translations.

#include "workers/probe/runtime/Case.h"

#include "workers/probe/runtime/Heap.h"
#include "workers/probe/runtime/Hooks.h"
#include "workers/probe/runtime/Ledger.h"
#include "workers/probe/runtime/NativeCounters.h"
#include "workers/probe/runtime/Profile.h"
#include "workers/probe/runtime/Snapshot.h"
#include "workers/probe/runtime/SystemCalls.h"
#include "workers/probe/runtime/Tally.h"
#include "workers/probe/runtime/Trace.h"
#include "workers/probe/runtime/Translator.h"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace regbench::probe {
namespace {

constexpr size_t StackBytes = 8 * MiB;
/// The top of the stack, which stays mapped between cases.
constexpr size_t WarmStackBytes = MiB / 4;
constexpr rlim_t MaxOutputBytes = 1024 * MiB;

Main *CompilerMain;
char *Strings[MaxStrings + 2];

void require(bool Succeeded) {
  if (Succeeded)
    return;
  exchange().Out.Errno = errno;
  ::_exit(1);
}

void setLimit(int Resource, rlim_t Value) {
  const rlimit Limit{Value, Value};
  ::setrlimit(Resource, &Limit);
}

/// Gives the child its folder, streams, limits, arguments and environment.
void enterCase() {
  Request &In = exchange().In;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  require(::chdir(In.Folder) == 0);
  require(::dup2(::open(In.Stdin, O_RDONLY), STDIN_FILENO) >= 0);
  ::dup2(StdoutFD, STDOUT_FILENO);
  ::dup2(StderrFD, STDERR_FILENO);
  ::close_range(ExchangeFD, ~0U, 0);

  const itimerval Timer{.it_value = {time_t(In.CpuMillis / 1000),
                                     suseconds_t(In.CpuMillis % 1000 * 1000)}};
  ::setitimer(ITIMER_PROF, &Timer, nullptr);
  setLimit(RLIMIT_FSIZE, MaxOutputBytes);

  char *Text = In.Strings;
  char **Next = Strings;
  for (const uint32_t Count : {In.ArgCount, In.EnvironmentCount}) {
    environ = Next;
    for (uint32_t I = 0; I < Count; ++I, Text += std::strlen(Text) + 1)
      *Next++ = Text;
    *Next++ = nullptr;
  }
}

[[noreturn]] void runNatively() {
  const Request &In = exchange().In;
  enterCase();
  setLimit(RLIMIT_DATA, In.MemoryBytes);
  scatterHeap(In.Layout);
  if (In.How != Mode::Native) {
    hookNativeCode();
    startNativeCounter(In.How);
  }
  std::exit(CompilerMain(In.ArgCount, Strings, environ));
}

int runTranslated(void *) {
  enterCase();
  Main *const Start = translated(CompilerMain);
  void (*const Exit)(int) = translated<void(int)>(std::exit);
  startHeap();
  startTally();
  openLedger(readTally);
  Exit(Start(exchange().In.ArgCount, Strings, environ));
  return 1;
}

Obstacle prepareTranslation() {
  // The snapshot comes first, so that it has none of the other mappings.
  if (!takeSnapshot())
    return Obstacle::Capacity;
  if (!prepareHeap())
    return Obstacle::AddressSpace;
  if (!reserve(StackAddress, StackBytes, PROT_READ | PROT_WRITE,
               /*HugePages=*/false) ||
      !prepareTranslator(*exchange().In.ProfiledRow))
    return Obstacle::Capacity;
  hookTranslatedCode();
  return Obstacle::None;
}

pid_t startTranslated() {
  static const Obstacle SetUpFailure = prepareTranslation();
  if (SetUpFailure != Obstacle::None) {
    exchange().Out.Why = SetUpFailure;
    return 0;
  }
  const Address Top = StackAddress + StackBytes;
  const size_t Shift = layoutSeed(exchange().In.Layout) % 1024 * 16;
  // This returns when the child has ended.
  const pid_t Child = ::clone(runTranslated, at<void>(Top - Shift),
                              CLONE_VM | CLONE_VFORK | SIGCHLD, nullptr);
  if (Child < 0)
    return Child;
  restoreSnapshot();
  exchange().Out.Spoilt = translatorIsSpoilt() || addressSpaceIsSpoilt();
  if (exchange().Out.Spoilt)
    return Child;
  if (*exchange().In.ProfiledRow) {
    writeProfile();
    restoreSnapshot();
  }
  replyWithTrace();
  resetHeap();
  resetHooks();
  release(StackAddress, StackBytes - WarmStackBytes);
  std::memset(at<void>(Top - WarmStackBytes), 0, WarmStackBytes);
  return Child;
}

pid_t startNative() {
  const pid_t Child = ::_Fork();
  if (Child == 0)
    runNatively();
  return Child;
}

uint64_t toMicros(timeval Time) { return Time.tv_sec * 1000000 + Time.tv_usec; }

} // namespace

void runCase(Main &Compiler) {
  CompilerMain = &Compiler;
  Reply &Out = exchange().Out;
  std::memset(&Out, 0, offsetof(Reply, Rows));
  const bool IsTranslated = exchange().In.How == Mode::Translated;
  const pid_t Child = IsTranslated ? startTranslated() : startNative();
  if (Child < 0)
    Out.Errno = errno;
  if (Child <= 0)
    return;
  rusage Usage{};
  ::wait4(Child, &Out.WaitStatus, 0, &Usage);
  Out.CpuMicros = toMicros(Usage.ru_utime) + toMicros(Usage.ru_stime);
  if (!IsTranslated)
    Out.PeakBytes = Usage.ru_maxrss * 1024;
}

} // namespace regbench::probe
