// The program that the counter is tested on. `subject NAME SEED` does the named
// work inside a pass called "Work", and prints its result.

#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string_view>
#include <thread>
#include <unistd.h>

struct Pass {
  struct Name {
    const char *Data;
    size_t Size;
  };
  virtual ~Pass() = default;
  virtual Name getPassName() const { return {"Work", 4}; }
};

void *getPassTimer(Pass *) asm("_ZN4llvm12getPassTimerEPNS_4PassE");
void startTimer(void *) asm("_ZN4llvm5Timer10startTimerEv");
void stopTimer(void *) asm("_ZN4llvm5Timer9stopTimerEv");
unsigned applyInLibrary(unsigned (*Callback)(unsigned), unsigned Value);

using Work = unsigned(unsigned long);
extern "C" Work keepStateOverJumpTable, keepFlagsOverBlocks,
    useRelativeOperands, useFloatingRegisters, runLongBlock;

namespace {

unsigned switchOver(unsigned long Value) {
  for (int I = 0; I < 20; ++I)
    switch (Value % 7) {
    case 0:
      Value += 3;
      break;
    case 1:
      Value *= 5;
      break;
    case 2:
      Value ^= 77;
      break;
    case 3:
      Value = Value / 3 + 1;
      break;
    case 5:
      Value <<= 1;
      break;
    default:
      ++Value;
    }
  return Value;
}

unsigned callThroughPointers(unsigned long Value) {
  static Work *volatile Table[] = {switchOver, runLongBlock,
                                   useRelativeOperands};
  return Table[Value % 3](Value) + Table[(Value + 1) % 3](Value);
}

unsigned callLibraries(unsigned long Value) {
  alignas(4096) static char Text[200];
  std::snprintf(Text, sizeof(Text), "%lu %.3Lf", Value, Value / 7.0L);
  std::qsort(Text, std::strlen(Text), 1, [](const void *A, const void *B) {
    return *static_cast<const char *>(A) - *static_cast<const char *>(B);
  });
  return applyInLibrary([](unsigned V) { return V * 3 + Text[V % 5]; }, Value);
}

unsigned jumpFar(unsigned long Value) {
  static std::jmp_buf Buffer;
  if (setjmp(Buffer))
    return Value;
  std::longjmp(Buffer, 1);
}

/// Its result shows anything that an earlier case left behind.
unsigned leaveState(unsigned long Value) {
  static unsigned Calls;
  static thread_local unsigned ThreadCalls;
  constexpr size_t Large = 40 << 20;
  auto *volatile Small = static_cast<unsigned *>(std::calloc(20000, 4));
  auto *volatile Mapped = static_cast<char *>(std::calloc(Large, 1));
  return Value + Calls++ + ThreadCalls++ + Small[19999]++ + Mapped[9]++ +
         ::dup(0) + reinterpret_cast<size_t>(Small) / 16 +
         reinterpret_cast<size_t>(Mapped) / 4096;
}

unsigned startThread(unsigned long Value) {
  std::thread([&] { ++Value; }).join();
  return Value;
}

unsigned handleSignal(unsigned long Value) {
  std::signal(SIGUSR1, [](int) {});
  return Value + std::raise(SIGUSR1);
}

unsigned throwException(unsigned long Value) {
  try {
    throw std::runtime_error("thrown");
  } catch (const std::exception &) {
    return Value;
  }
}

unsigned crash(unsigned long Value) {
  std::fputs("about to crash", stderr);
  return *reinterpret_cast<volatile unsigned *>(Value % 64);
}

unsigned spin(unsigned long) {
  for (volatile bool Forever = true; Forever;)
    ;
  return 0;
}

unsigned waitForever(unsigned long) { return ::pause(); }

unsigned eatMemory(unsigned long) {
  while (void *volatile Chunk = std::malloc(1 << 20))
    std::memset(Chunk, 1, 1 << 20);
  return 0;
}

const struct {
  std::string_view Name;
  Work *Function;
} Works[] = {{"table", keepStateOverJumpTable},
             {"flags", keepFlagsOverBlocks},
             {"relative", useRelativeOperands},
             {"floating", useFloatingRegisters},
             {"long", runLongBlock},
             {"switch", switchOver},
             {"pointers", callThroughPointers},
             {"libraries", callLibraries},
             {"longjmp", jumpFar},
             {"state", leaveState},
             {"thread", startThread},
             {"signal", handleSignal},
             {"throw", throwException},
             {"crash", crash},
             {"spin", spin},
             {"wait", waitForever},
             {"memory", eatMemory}};

} // namespace

int main(int, char **Args) {
  // Where neither the probe nor a tracer deals with the traps.
  std::signal(SIGTRAP, [](int) {});
  for (const auto &[Name, Function] : Works) {
    if (Name != Args[1])
      continue;
    const unsigned long Seed = std::strtoul(Args[2], nullptr, 10);
    Pass Only;
    void *Timer = getPassTimer(&Only);
    startTimer(Timer);
    unsigned Result = 0;
    for (unsigned long I = Seed; I < Seed + 4; ++I)
      Result = Result * 31 + Function(I);
    stopTimer(Timer);
    std::printf("%u\n", Result);
    return 0;
  }
  return 1;
}
