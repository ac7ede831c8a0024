#include "workers/probe/runtime/SystemCalls.h"

#include "workers/probe/runtime/Heap.h"
#include "workers/probe/runtime/Ledger.h"

#include <atomic>
#include <csignal>
#include <linux/futex.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>

namespace regbench::probe {
namespace {

std::atomic<bool> Remapping;

/// Leaves errno alone, since it is the program's.
uint64_t pass(const Registers &R) {
  register uint64_t R10 asm("r10") = R.R10, R8 asm("r8") = R.R8,
                        R9 asm("r9") = R.R9;
  uint64_t Result;
  asm volatile("syscall"
               : "=a"(Result)
               : "a"(R.Rax), "D"(R.Rdi), "S"(R.Rsi), "d"(R.Rdx), "r"(R10),
                 "r"(R8), "r"(R9)
               : "rcx", "r11", "memory");
  return Result;
}

bool failed(uint64_t Result) { return Result > uint64_t(-4096); }

uint64_t map(const Registers &R) {
  if ((R.Rdx & PROT_EXEC) || (R.R10 & MAP_FIXED))
    giveUp(Obstacle::NewCode);
  const bool IsMemory = (R.R10 & MAP_ANONYMOUS) && R.Rdx != PROT_NONE;
  if (IsMemory)
    admitMemory(R.Rsi);
  const uint64_t Start = pass(R);
  if (!failed(Start))
    noteMapping(Start, R.Rsi, IsMemory);
  return Start;
}

uint64_t remap(const Registers &R) {
  const bool IsAnonymous = forgetMapping(R.Rdi, R.Rsi);
  if (IsAnonymous)
    admitMemory(R.Rdx);
  const uint64_t Start = pass(R);
  noteMapping(failed(Start) ? R.Rdi : Start, failed(Start) ? R.Rsi : R.Rdx,
              IsAnonymous);
  return Start;
}

uint64_t changeMappings(const Registers &R) {
  if (R.Rax == SYS_mmap)
    return map(R);
  if (R.Rax == SYS_mremap)
    return remap(R);
  forgetMapping(R.Rdi, R.Rsi);
  return pass(R);
}

/// A handler would run uncounted, so none is installed: any signal then kills
/// the case, and the worker runs it again natively.
uint64_t setSignalAction(const Registers &R) {
  struct KernelAction {
    Address Handler, Flags, Restorer, Mask;
  };
  if (R.Rsi && at<KernelAction>(R.Rsi)->Handler == addressOf(SIG_IGN))
    return pass(R);
  if (R.Rdx)
    *at<KernelAction>(R.Rdx) = {};
  return 0;
}

uint64_t serve(const Registers &R) {
  switch (R.Rax) {
  case SYS_brk:
    return moveBreak(R.Rdi);
  case SYS_mmap:
  case SYS_mremap:
  case SYS_munmap: {
    Remapping = true;
    const uint64_t Result = changeMappings(R);
    Remapping = false;
    return Result;
  }
  case SYS_mprotect:
    // pthread_create makes a new stack writable just before it clones.
    giveUp(R.Rdx & PROT_EXEC ? Obstacle::NewCode : Obstacle::Thread);
  case SYS_clone:
  case SYS_clone3: {
    const uint64_t Flags = R.Rax == SYS_clone ? R.Rdi : *at<uint64_t>(R.Rdi);
    giveUp(Flags & CLONE_THREAD ? Obstacle::Thread : Obstacle::Process);
  }
  case SYS_fork:
  case SYS_vfork:
  case SYS_execve:
  case SYS_execveat:
    giveUp(Obstacle::Process);
  case SYS_arch_prctl:
  case SYS_shmat:
  case SYS_pkey_mprotect:
    giveUp(Obstacle::NewCode);
  case SYS_futex:
    // Each call_once ends with a wake-up, and a case has no thread to wake.
    return int(R.Rsi) == FUTEX_WAKE_PRIVATE ? 0 : pass(R);
  case SYS_rt_sigaction:
    return setSignalAction(R);
  case SYS_exit:
  case SYS_exit_group:
    closeLedger();
    return pass(R);
  default:
    return pass(R);
  }
}

} // namespace

void serveSystemCall(Registers &Saved) { Saved.Rax = serve(Saved); }

bool addressSpaceIsSpoilt() { return Remapping; }

} // namespace regbench::probe
