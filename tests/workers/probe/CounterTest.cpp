// The translating counter on a small program, against a single-stepping tracer.

#include "tests/testing/Testing.h"
#include "workers/probe/Implementations.h"

#include <fcntl.h>
#include <random>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>

namespace regbench::test {
namespace {

using namespace std::chrono_literals;

struct Stepped {
  uint64_t Instructions;
  std::string Stdout;
};

/// Single-steps from the subject's first trap to its second.
Stepped singleStep(const Path &Program, const std::string &Work,
                   const std::string &Seed) {
  const Descriptor Stdout = must(memoryFile());
  const pid_t Child = ::fork();
  if (Child == 0) {
    ::dup2(Stdout.get(), STDOUT_FILENO);
    ::ptrace(PTRACE_TRACEME, 0, 0, 0);
    const char *Environment[] = {"LD_BIND_NOW=1", nullptr};
    ::execle(Program.c_str(), "subject", Work.c_str(), Seed.c_str(), nullptr,
             Environment);
    ::_exit(127);
  }
  const auto Resume = [&](__ptrace_request How) {
    ::ptrace(How, Child, 0, 0);
    ::waitpid(Child, nullptr, 0);
    user_regs_struct Registers{};
    ::ptrace(PTRACE_GETREGS, Child, 0, &Registers);
    return Registers.rip;
  };
  constexpr uint8_t Trap = 0xcc;
  ::waitpid(Child, nullptr, 0);
  Resume(PTRACE_CONT);
  uint64_t Steps = 0;
  // The first step is startTimer's return, which the probe replaces.
  for (uint64_t At = Resume(PTRACE_SINGLESTEP);
       At && uint8_t(::ptrace(PTRACE_PEEKTEXT, Child, At, 0)) != Trap;) {
    // A repeated string instruction stops once for each element.
    const uint64_t Next = Resume(PTRACE_SINGLESTEP);
    Steps += std::exchange(At, Next) != Next;
  }
  Resume(PTRACE_CONT);
  Resume(PTRACE_CONT);
  return {Steps, must(readAll(Stdout))};
}

class CounterTest : public testing::TestWithParam<const char *> {
protected:
  Execution run(const std::string &Work, const std::string &Seed = "1",
                Limits Limit = {}) {
    return must(Subject->run(
        {.Args = {Work, Seed}, .Folder = Folder.path(), .Limit = Limit}, {}));
  }

  TemporaryFolder Folder;
  Path Program = installRoot() / "tests" / GetParam();
  std::unique_ptr<Probe> Subject = Probe::create({Program});
};

TEST_P(CounterTest, EqualsSingleStepping) {
  std::mt19937 Random(1);
  for (const char *Work : {"table", "flags", "relative", "floating", "long",
                           "switch", "pointers", "libraries", "longjmp"})
    for (const unsigned Seed : {2U, 18U, unsigned(Random() % 300)}) {
      SCOPED_TRACE(Work + std::to_string(Seed));
      const Stepped Truth = singleStep(Program, Work, std::to_string(Seed));
      Execution Counted = run(Work, std::to_string(Seed));
      EXPECT_GT(Truth.Instructions, 40U);
      EXPECT_EQ(Counted.Rows["Work"], Truth.Instructions);
      EXPECT_EQ(Counted.Result.Stdout, Truth.Stdout);
    }
}

TEST_P(CounterTest, ReportsWhatItCannotCount) {
  for (const auto &[Work, Reason] :
       {std::pair("thread", v1::SKIP_REASON_STARTS_THREAD),
        {"signal", v1::SKIP_REASON_HANDLES_SIGNAL},
        {"throw", v1::SKIP_REASON_UNWINDS_STACK}}) {
    const Execution Run = run(Work);
    EXPECT_EQ(Run.Uncounted, Reason);
    EXPECT_TRUE(Run.Rows.empty());
    EXPECT_TRUE(Run.Result.succeeded());
    EXPECT_NE(Run.Result.Stdout, "");
  }
}

TEST_P(CounterTest, FailuresAreResultsAndLeaveNoTrace) {
  const Execution First = run("state");
  ASSERT_TRUE(First.Result.succeeded());
  const auto ExpectNoTrace = [&] {
    const Execution Again = run("state");
    EXPECT_EQ(Again.Result, First.Result);
    EXPECT_EQ(Again.Rows, First.Rows);
  };
  ExpectNoTrace();

  const Outcome Crash = run("crash").Result;
  EXPECT_EQ(Crash.How, Ending::Signalled);
  EXPECT_EQ(Crash.Status, SIGSEGV);
  EXPECT_EQ(Crash.Stderr, "about to crash");
  ExpectNoTrace();

  for (const char *Hang : {"spin", "wait"}) {
    const Outcome Hung = run(Hang, "1", {.CpuTime = 150ms}).Result;
    EXPECT_EQ(Hung.How, Ending::TimedOut);
    EXPECT_EQ(Hung.LastPass, "Work");
  }
  EXPECT_EQ(run("state").Rows, First.Rows);

  const Outcome Full = run("memory", "1", {.MemoryBytes = 100 << 20}).Result;
  EXPECT_EQ(Full.How, Ending::OutOfMemory);
  EXPECT_EQ(run("state").Rows, First.Rows);
}

TEST_P(CounterTest, PeakMemoryIsTheProgramsOwn) {
  EXPECT_LT(run("table").PeakBytes, 1U << 20);
  EXPECT_NEAR(run("state").PeakBytes, 4 * (40 << 20), 1 << 20);
}

TEST_P(CounterTest, CountsCpuTimeWithoutTheRuntime) {
  Subject = createProcessProbe({Program, v1::COUNTER_CPU_TIME});
  EXPECT_EQ(run("switch").Result.Stdout,
            singleStep(Program, "switch", "1").Stdout);
  EXPECT_EQ(run("crash").Result.Status, SIGSEGV);
  EXPECT_EQ(run("wait", "1", {.CpuTime = 20ms}).Result.How, Ending::TimedOut);
}

INSTANTIATE_TEST_SUITE_P(Subjects, CounterTest,
                         testing::Values("subject-fixed", "subject-pie"));

} // namespace
} // namespace regbench::test
