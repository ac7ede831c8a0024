// Running, counting and bisecting programs that the release's clang compiles.

#include "tests/testing/Testing.h"
#include "workers/execution/Bisection.h"
#include "workers/execution/InstructionCounts.h"

#include <random>

namespace regbench::test {
namespace {

using namespace execution;
using namespace std::chrono_literals;

/// It has a computed goto, a jump table, a constant pool and static data. FAULT
/// selects the function that is wrong, and the head always changes all three.
constexpr const char *Source = R"(
int printf(const char *, ...);
volatile int State[2] = {0};
#define Zero State[0]
#define Calls State[1]
#define NOINLINE __attribute__((noinline))
#define BIAS(Index) (FAULT == Index ? 1 : FAULT ? Zero : 0)
static NOINLINE int dispatch(int Opcode) {
  static void *Handlers[] = {&&First, &&Second};
  goto *Handlers[Opcode];
First: return ++Calls + BIAS(1);
Second: return Calls * 3;
}
static NOINLINE int choose(int Key) {
  switch (Key) {
  case 0: return Calls += 2; case 1: return Calls * 7 + BIAS(2); case 2: return Calls ^= 5;
  case 3: return Calls -= 9; case 4: return Calls |= 8; default: return 0;
  }
}
NOINLINE int scale(int Value) { return (Value * 0x123456789ABCDull >> 40) + BIAS(3); }
int main(void) {
  printf("%u", dispatch(Zero));
  printf(" %u", choose(Zero + 1));
  printf(" %u\n", scale(Zero + 5));
}
)";

class Programs : public testing::TestWithParam<const char *> {
protected:
  Programs() { Executable.set_freestanding(!Target.hasLibraries()); }

  ProgramRunner createRunner() const {
    return must(ProgramRunner::create(Target, Executable, {}));
  }

  std::string compile(const std::string &Text, int Fault = 0) const {
    Command Clang{.Args = Target.getClangFlags(), .Input = Text};
    Clang.Args.insert(Clang.Args.begin(), releaseTool("clang"));
    llvm::append_values(Clang.Args, "-DFAULT=" + std::to_string(Fault), "-O2",
                        "-g", "-fPIE", "-S", "-o-", "-xc", "-");
    return must(commandOutput(Clang));
  }

  ProgramRun run(const std::string &Text) const {
    ProgramRunner Runner = createRunner();
    must(Runner.link(must(Runner.assemble(compile(Text)))));
    return must(Runner.run(1s));
  }

  const CrossTarget &Target = *findCrossTarget(GetParam());
  v1::Recipe::Executable Executable;
};

TEST_P(Programs, BisectionNamesTheWrongFunction) {
  ProgramRunner Runner = createRunner();
  const std::string Base = compile(Source);
  const Path BaseObject = must(Runner.assemble(Base));
  must(Runner.link(BaseObject));
  const ProgramRun Reference = must(Runner.run(5s));
  EXPECT_EQ(Reference.Stdout, "1 7 1456\n");
  for (const auto &[Fault, Name] :
       {std::pair(1, "dispatch"), std::pair(2, "choose")}) {
    const std::string Head = compile(Source, Fault);
    const PerSide<std::vector<Path>> Objects = {{BaseObject},
                                                {must(Runner.assemble(Head))}};
    Bisection Search(Runner, Objects, Reference, 5s);
    const Culprit Result =
        must(Search.findFunction(must(Search.findUnit()), Base, Head));
    EXPECT_EQ(Result.Name, Name);
    EXPECT_TRUE(Result.FailsAlone);
  }
}

TEST_P(Programs, CountsAreExact) {
  // Each side has a directory of its own, as each run has.
  const auto Count = [&](int IterationCount) {
    ProgramRunner Runner = createRunner();
    must(Runner.link(must(
        Runner.assemble(compile("volatile int Limit = FAULT; int main(void) { "
                                "for (int I = 0; I < Limit; ++I); }",
                                IterationCount)))));
    return must(countInstructions(Runner, 5s));
  };
  const InstructionCounts Base = Count(1000);
  EXPECT_EQ(Count(1000), Base);
  const v1::ExecutedInstructions Change = compareCounts({Base, Count(2000)});
  ASSERT_EQ(Change.functions_size(), 1);
  EXPECT_EQ(Change.functions(0).function(), "main");
  EXPECT_GT(Change.head(), Change.base());
  EXPECT_EQ((Change.head() - Change.base()) % 1000, 0U);
}

INSTANTIATE_TEST_SUITE_P(Targets, Programs,
                         testing::Values("X86", "AArch64", "ARM", "RISCV",
                                         "Hexagon"));

class Limits : public Programs {};

TEST_P(Limits, EndAProgramThatMisbehaves) {
  EXPECT_EQ(run("int main(void) { return 3; }").describeTermination(),
            "exits with status 3");
  EXPECT_EQ(
      run("int main(void) { *(volatile int *)8 = 0; }").describeTermination(),
      "dies of SIGSEGV");
  EXPECT_EQ(run("int main(void) { for (volatile int I = 0;; I ^= 1); }")
                .describeTermination(),
            "hangs");
  EXPECT_EQ(run("int printf(const char *, ...); int main(void) { for (;;) "
                "printf(\"%99999d\", 1); }")
                .describeTermination(),
            "dies of SIGXFSZ");
}

INSTANTIATE_TEST_SUITE_P(Targets, Limits, testing::Values("X86", "ARM"));

TEST(FindFirstFailure, GivesABoundaryOfAnyPredicate) {
  std::mt19937 Random(1);
  for (int Trial = 0; Trial < 500; ++Trial) {
    std::vector<bool> Fails(2 + Random() % 40);
    for (auto &&Each : Fails)
      Each = Random() % 2;
    Fails.front() = false;
    Fails.back() = true;
    const size_t Index = must(findFirstFailure(
        Fails.size() - 1, [&](size_t Count) { return bool(Fails[Count]); }));
    EXPECT_TRUE(!Fails[Index] && Fails[Index + 1]);
  }
}

} // namespace
} // namespace regbench::test
