// The probe on the release's llc.

#include "support/Process.h"
#include "support/Rows.h"
#include "tests/testing/Testing.h"
#include "workers/probe/Probe.h"

#include "llvm/ADT/STLExtras.h"

namespace regbench::test {
namespace {

using testing::Contains;
using testing::Key;
using testing::Not;

const std::string PhiElimination =
    "Eliminate PHI nodes for register allocation";

uint64_t sum(const Costs &Rows) {
  uint64_t Total = 0;
  for (const auto &[Name, Cost] : Rows)
    Total += Cost;
  return Total;
}

class LlcTest : public testing::Test {
protected:
  void SetUp() override { generate(300); }

  void generate(int Size) {
    must(commandOutput({{releaseTool("llvm-stress"), "-seed=3",
                         "-size=" + std::to_string(Size), "-o", "in.ll"},
                        Folder.path()}));
  }
  std::vector<std::string> arguments(std::vector<std::string> Args) const {
    llvm::append_range(Args, Common);
    return Args;
  }
  Execution count(const std::vector<std::string> &Args, unsigned Layout = 0) {
    return must(Llc->run(
        {.Args = arguments(Args), .Folder = Folder.path(), .Layout = Layout},
        {}));
  }
  std::string plain(std::vector<std::string> Args) {
    Args.insert(Args.begin(), releaseTool("llc"));
    return must(commandOutput({arguments(Args), Folder.path()}));
  }

  TemporaryFolder Folder;
  const std::vector<std::string> Common = {"-mtriple=x86_64", "-o", "-"};
  std::unique_ptr<Probe> Llc = Probe::create({releaseTool("llc")});
};

TEST_F(LlcTest, GivesOutputAndRepeatableCountsPerPass) {
  Execution First = count({"in.ll"});
  EXPECT_EQ(First.Result.Stdout, plain({"in.ll"}));
  EXPECT_GT(First.Rows[PhiElimination], 1000U);
  EXPECT_GT(First.Rows[std::string(OutsidePassesRow)], 100000U);
  EXPECT_THAT(First.Rows, Not(Contains(Key(std::string(VerifierRow)))));

  // Neither an option nor a static of this case may reach the next.
  EXPECT_NE(count({"in.ll", "-O0"}).Result.Stdout, First.Result.Stdout);
  EXPECT_EQ(count({"in.ll"}).Rows, First.Rows);

  const Execution Moved = count({"in.ll"}, /*Layout=*/1);
  EXPECT_EQ(Moved.Result, First.Result);
  EXPECT_NE(Moved.Rows, First.Rows);
  EXPECT_NEAR(sum(Moved.Rows), sum(First.Rows), sum(First.Rows) * 0.02);

  Llc = Probe::create({releaseTool("llc")});
  EXPECT_EQ(count({"in.ll"}).Rows, First.Rows);
}

TEST_F(LlcTest, ChargesTheVerifierToItsOwnRow) {
  for (const char *Flag : {"-verify-machineinstrs", "-verify-coalescing"})
    EXPECT_GT(count({"in.ll", Flag}).Rows[std::string(VerifierRow)], 100000U);
}

TEST_F(LlcTest, SkipsTheVerifierAfterUnchangedPassesOnlyOnRequest) {
  Llc =
      Probe::create({.Compiler = releaseTool("llc"), .FiltersVerifier = true});
  Invocation Request{.Args = arguments({"in.ll", "-verify-machineinstrs"}),
                     .Folder = Folder.path()};
  const std::string Row(VerifierRow);
  Execution Complete = must(Llc->run(Request, {}));
  Request.SkipsRedundantVerification = true;
  Execution Filtered = must(Llc->run(Request, {}));
  EXPECT_EQ(Filtered.Result, Complete.Result);
  EXPECT_GT(Filtered.Rows[Row], Complete.Rows[Row] / 20);
  EXPECT_LT(Filtered.Rows[Row], Complete.Rows[Row] / 2);
}

TEST_F(LlcTest, NamesPassesUnderEitherManagerAndCounter) {
  must(writeFile(Folder / "in.mir",
                 plain({"in.ll", "-stop-before=phi-node-elimination"})));
  const std::vector<std::string> Args = {"in.mir",
                                         "-passes=phi-node-elimination"};
  for (const v1::Environment &Each : availableEnvironments()) {
    Llc = Probe::create({releaseTool("llc"), Each.counter()});
    const Execution Run = count(Args);
    EXPECT_EQ(Run.Result.Stdout, plain(Args));
    EXPECT_EQ(Run.Result.Stderr, "");
    EXPECT_THAT(Run.Rows, Contains(Key("PHIEliminationPass")));
    EXPECT_THAT(count({"in.ll"}).Rows, Contains(Key(PhiElimination)));
  }
}

TEST_F(LlcTest, ProfileAddsUpToItsRow) {
  const uint64_t Cost = count({"in.ll"}).Rows[PhiElimination];
  Llc = Probe::create(
      {.Compiler = releaseTool("llc"), .ProfiledRow = PhiElimination});
  const Execution Run = count({"in.ll"});
  EXPECT_EQ(sum(Run.Profile.sumBySymbol()), Cost);
  EXPECT_EQ(sum(Run.Profile.InputFunctions), Cost);
  EXPECT_THAT(Run.Profile.sumBySymbol(),
              Contains(Key(testing::HasSubstr("MachineRegisterInfo"))));
}

TEST_F(LlcTest, AgreesWithCachegrind) {
  const auto Cachegrind = [&](std::vector<std::string> Args) {
    Args.insert(
        Args.begin(),
        {"env",
         "GLIBC_TUNABLES=glibc.malloc.tcache_count=65535:glibc.malloc.mxfast=0",
         "valgrind", "--tool=cachegrind", "--cache-sim=no",
         "--cachegrind-out-file=counts", releaseTool("llc")});
    must(commandOutput({arguments(Args), Folder.path()}));
    const std::string Counts = must(readFile(Folder / "counts"));
    return std::stod(Counts.substr(Counts.rfind("summary:") + 8));
  };
  generate(3000);
  // Cachegrind also counts the loader and the static initializers.
  const double BeforeMain =
      Cachegrind({"--version"}) - sum(count({"--version"}).Rows);
  const double Expected = Cachegrind({"in.ll"}) - BeforeMain;
  EXPECT_NEAR(sum(count({"in.ll"}).Rows), Expected, Expected / 50);
}

TEST_F(LlcTest, APassWithNoNameGetsOne) {
  must(writeFile(Folder / "f.mir",
                 "---\nname: f\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...\n"));
  EXPECT_GT(
      must(Probe::create({releaseTool("llc")})
               ->run({.Args = {"-mtriple=amdgcn", "-run-pass=amdgpu-print-rp",
                               "f.mir", "-o", "-"},
                      .Folder = Folder.path()},
                     {}))
          .Rows["(unnamed pass)"],
      0U);
}

} // namespace
} // namespace regbench::test
