// The whole product: real overlay builds, PostgreSQL, gRPC and Prometheus text.

#include "tests/e2e/Product.h"

#include "llvm/ADT/STLExtras.h"

#include <arpa/inet.h>
#include <csignal>

namespace regbench::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Arguments QuickCodegen = {"--suite", "codegen", "--quick"};

std::string freeAddress() {
  const Descriptor Socket(::socket(AF_INET, SOCK_STREAM, 0));
  sockaddr_in Address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  socklen_t Size = sizeof(Address);
  EXPECT_EQ(::bind(Socket.get(), reinterpret_cast<sockaddr *>(&Address), Size),
            0);
  ::getsockname(Socket.get(), reinterpret_cast<sockaddr *>(&Address), &Size);
  return "127.0.0.1:" + std::to_string(ntohs(Address.sin_port));
}

std::string scrape(const std::string &Address) {
  return must(runCommand({{"curl", "--silent", "--noproxy", "*",
                           "http://" + Address + "/metrics"}}))
      .Stdout;
}

class MainJobTest : public testing::Test {
protected:
  static void SetUpTestSuite() {
    branchWithPhiCode("walk", R"(
      static volatile unsigned Opcodes;
      for (const MachineBasicBlock &MBB : MF)
        for (const MachineInstr &MI : MBB)
          Opcodes = Opcodes + MI.getOpcode();)");
  }
  void TearDown() override { EXPECT_THAT(processesOfState(), IsEmpty()); }
};

TEST_F(MainJobTest, FindsOneExtraWalkInItsPassAlone) {
  const v1::Report Report = reportOf(runOn("walk", QuickCodegen));
  EXPECT_EQ(Report.toolchain().kind(), v1::BUILD_KIND_OVERLAY);
  EXPECT_THAT(flaggedPasses(Report),
              ElementsAre(std::string("ARM: ") + PhiElimination));
  EXPECT_EQ(Report.passes(0).verdict(), v1::VERDICT_SLOWER);
  EXPECT_EQ(Report.diffs_size(), 0);
  EXPECT_GT(Report.coverage().cases_timed(), 100U);

  EXPECT_THAT(
      must(commandOutput(regbench({"explain", "--state", stateFolder()}))),
      HasSubstr("PHIEliminationImpl::run"));
  const v1::Report Again = reportOf(runOn("walk", QuickCodegen));
  EXPECT_EQ(Again.total().DebugString(), Report.total().DebugString());
}

TEST_F(MainJobTest, OneRevisionOnBothSidesHasNoFindings) {
  const v1::Report Report =
      reportOf(runOn("main", {"--suite=codegen", "--no-skip", "--filter",
                              "constantpool-promote*"}));
  EXPECT_GT(Report.coverage().cases_timed(), 5U);
  EXPECT_THAT(flaggedPasses(Report), IsEmpty());
  EXPECT_EQ(Report.total().verdict(), v1::VERDICT_UNCHANGED);
  EXPECT_EQ(Report.diffs_size(), 0);
}

TEST_F(MainJobTest, SkippingCasesChangesNoFinding) {
  llvmClone().commit(
      "rare",
      llvmClone().inserting("llvm/lib/CodeGen/PHIElimination.cpp",
                            "  ++NumLowered;", "errs() << \"lowered\\n\";"));
  Arguments Options = {"--suite=codegen", "--filter=thumb2-{b,c,i}*",
                       "--filter=Thumb2/t2-*.mir", "--filter=Thumb2/*it-*.mir",
                       "--filter=MIR/ARM"};
  const v1::Report Skipping = reportOf(runOn("rare", Options));
  Options.push_back("--no-skip");
  const v1::Report Whole = reportOf(runOn("rare", Options));
  EXPECT_GT(Skipping.coverage().cases_unaffected(), 10U);
  EXPECT_EQ(Whole.coverage().cases_unaffected(), 0U);
  EXPECT_GT(Whole.diffs_size(), 0);
  EXPECT_EQ(Skipping.diffs_size(), Whole.diffs_size());
  EXPECT_EQ(flaggedPasses(Skipping), flaggedPasses(Whole));
}

TEST_F(MainJobTest, AMisbehavingCompilerGivesResults) {
  branchWithPhiCode("misbehave", R"(
    if (MF.getName() == "crash")
      *(volatile int *)8 = 1;
    for (volatile bool Hang = MF.getName() == "hang"; Hang;)
      ;
    while (MF.getName() == "eat")
      *(volatile char *)safe_malloc(1 << 24) = 1;
    if (MF.getName() == "pointers") {
      DenseMap<const Value *, int> Seen;
      for (const Use &Callee : MF.getFunction().front().front().operands())
        Seen[Callee.get()] = 1;
      for (const auto &Entry : Seen)
        BuildMI(MF.front(), MF.front().begin(), DebugLoc(),
                MF.getSubtarget().getInstrInfo()->get(TargetOpcode::INLINEASM))
            .addExternalSymbol(MF.createExternalSymbolName(
                ("bl x" + Entry.first->getName()).str()))
            .addImm(1);
    })");
  const TemporaryFolder Suite;
  std::string Declarations, Call = "call void (...) @g(i32 0";
  for (int I = 0; I < 20; ++I) {
    Declarations += "declare void @f" + std::to_string(I) + "()\n";
    Call += ", ptr @f" + std::to_string(I);
  }
  Declarations += "declare void @g(...)\n";
  for (const std::string Name : {"crash", "hang", "eat", "pointers", "fine"})
    must(writeFile(Suite / (Name + ".ll"), Declarations + "define void @" +
                                               Name + "() {\n" + Call +
                                               ")\nret void }"));

  const v1::Report Report =
      reportOf(runOn("misbehave", {"--suite", Suite.path()}));
  std::map<std::string, v1::DiffKind> Kinds;
  for (const v1::Diff &Diff : Report.diffs()) {
    Kinds[Path(Diff.file()).stem()] = Diff.kind();
    if (Diff.kind() != v1::DIFF_KIND_NONDETERMINISTIC) {
      EXPECT_EQ(Diff.first_pass(), PhiElimination) << Diff.file();
    }
  }
  using testing::Pair;
  EXPECT_THAT(Kinds,
              ElementsAre(Pair("crash", v1::DIFF_KIND_CRASH),
                          Pair("eat", v1::DIFF_KIND_MEMORY),
                          Pair("hang", v1::DIFF_KIND_TIMEOUT),
                          Pair("pointers", v1::DIFF_KIND_NONDETERMINISTIC)));
  EXPECT_THAT(Report.diffs(0).stderr(), HasSubstr("Stack dump"));
  EXPECT_EQ(must(runCommand(regbench({"report", "--state", stateFolder(),
                                      "--fail-on", "failure"})))
                .Status.Code,
            1);
}

TEST_F(MainJobTest, ABranchThatDoesNotCompileEndsWithTheError) {
  branchWithPhiCode("broken", "undeclared();");
  const CommandResult Result = must(runCommand(runOn("broken", QuickCodegen)));
  EXPECT_EQ(Result.Status.Code, 2);
  EXPECT_THAT(Result.Stderr,
              ContainsRegex("PHIElimination.cpp:[0-9:]+ error.*undeclared"));
}

TEST_F(MainJobTest, ServesMetricsAndLeavesNothingAfterASignal) {
  for (const int Signal : {SIGINT, SIGKILL}) {
    const std::string Address = freeAddress();
    Process Run = must(Process::start(
        runOn("walk", {"--suite=codegen", "--no-skip", "--metrics", Address})));
    EXPECT_TRUE(eventually([&] {
      return testing::Value(scrape(Address),
                            ContainsRegex("regbench_case_results_total [1-9]"));
    }));
    EXPECT_THAT(processesOfState(), testing::SizeIs(testing::Gt(2)));
    Run.signal(Signal);
    ASSERT_TRUE(Run.wait(std::chrono::seconds(60)));
    EXPECT_TRUE(eventually([] { return processesOfState().empty(); }));
  }
}

TEST_F(MainJobTest, AKilledRunIsResumed) {
  const Command Run = runOn(
      "walk", {"--suite=codegen", "--quick", "--no-skip", "--filter=Thumb2"});
  const Command Status =
      regbench({"status", "latest", "--state", stateFolder()});
  Command Again = Run;
  std::erase(Again.Args, "--no-skip");
  {
    const Process Killed = must(Process::start(Run));
    ASSERT_TRUE(eventually([&] {
      return testing::Value(must(runCommand(Status)).Stdout,
                            ContainsRegex("measuring [1-9]"));
    }));
  }
  ASSERT_TRUE(eventually([] { return processesOfState().empty(); }));
  const std::string Before = must(commandOutput(Status));
  EXPECT_THAT(Before, HasSubstr("\n" + reportOf(Again).run().substr(5) + " "));
  EXPECT_THAT(Before, HasSubstr("interrupted"));
}

TEST_F(MainJobTest, BadInputGetsOneLine) {
  const TemporaryFolder Empty, NotLlvm;
  for (const Arguments &Git :
       {Arguments{"init", "--initial-branch=main"},
        {"-c", "user.name=test", "-c", "user.email=test@invalid", "commit",
         "--allow-empty", "--message=empty"}})
    must(GitRepository(NotLlvm.path()).output(Git));
  const auto Run = [](Arguments Args) {
    Args.insert(Args.begin(), {"run", "--state", stateFolder()});
    return regbench(Args);
  };
  const std::pair<Command, std::string> Cases[] = {
      {runOn("no-such-branch", {}), "no-such-branch"},
      {Run({"--repo", NotLlvm.path(), "--head", "main"}), "LLVM"},
      {runOn("main", {"--targets", "Z80"}), "Z80"},
      {Run({"--base-llc", "/bin/true", "--head-llc", "/bin/true", "--suite",
            "scaling"}),
       "llc"},
      {runOn("main", {"--suite", Empty / "missing"}), "missing"},
      {runOn("main", {"--suite", Empty.path()}), ".ll"},
      {runOn("main", {"--suite=codegen", "--filter=nothing*"}), "filter"}};
  for (const auto &[What, Cause] : Cases) {
    const CommandResult Result = must(runCommand(What));
    SCOPED_TRACE(Result.Stderr);
    EXPECT_EQ(Result.Status.Code, 2);
    EXPECT_EQ(Result.Stdout, "");
    const llvm::StringRef Lines = llvm::StringRef(Result.Stderr).rtrim();
    EXPECT_THAT(Lines.substr(Lines.rfind('\n') + 1).str(), HasSubstr(Cause));
  }
}

} // namespace
} // namespace regbench::test
