// The regbench program as a process: its exit statuses, its signals, and
// several of it on one state folder.

#include "support/Arguments.h"
#include "support/Process.h"
#include "tests/testing/Testing.h"

#include "llvm/ADT/STLExtras.h"

#include <csignal>
#include <fcntl.h>
#include <thread>

using namespace regbench;
using namespace regbench::test;
using namespace std::chrono_literals;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
namespace fs = std::filesystem;

namespace {

using Words = std::vector<std::string>;

class ProgramTest : public testing::Test {
protected:
  ProgramTest() {
    must(writeFile(Folder / "inputs/sum.ll", R"(
target triple = "x86_64-unknown-linux-gnu"
define i32 @sum(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  ret i32 %sum
})"));
  }

  Command regbench(Words Args) const {
    Args.insert(Args.begin(), installRoot() / "bin/regbench");
    return {.Args = Args,
            .Folder = Folder.path(),
            .Environment = {"REGBENCH_CACHE=" + (Folder / "cache").string()},
            .Timeout = 3min};
  }

  Command local(Words Args) const {
    // Longer than the address of a socket can be.
    llvm::append_range(Args, Words{"--state", std::string(120, 's') + " é"});
    return regbench(Args);
  }

  /// Compares llc with itself given a flag that changes the code.
  Command comparison(Words Extra = {}) const {
    const std::string Llc = releaseTool("llc");
    Extra.insert(Extra.begin(), {"run", "--base-llc", Llc, "--head-llc", Llc,
                                 "--head-arg", "-frame-pointer=all", "--suite",
                                 "inputs", "--targets", "x86"});
    return local(Extra);
  }

  /// A run that lasts longer than any test, and is known to be under way.
  Process startLongRun() const {
    Process Run = must(Process::start(
        comparison({"--suite", "scaling", "--layouts", "64", "-j", "1"})));
    EXPECT_TRUE(eventually([&] {
      return llvm::StringRef(must(runCommand(local({"status"}))).Stdout)
          .contains("measuring");
    }));
    return Run;
  }

  /// Every process that regbench starts works in the folder, or below it.
  bool nothingIsLeft() const {
    for (const auto &Entry : fs::directory_iterator("/proc")) {
      std::error_code Gone;
      if (fs::read_symlink(Entry.path() / "cwd", Gone)
              .string()
              .starts_with(Folder.path().string()))
        return false;
    }
    return true;
  }

  TemporaryFolder Folder;
};

TEST_F(ProgramTest, BadInputIsOneLineAndStartsNothing) {
  for (const Command &Bad :
       {comparison({"--format", "pdf"}), comparison({"--fail-on", "slow"}),
        comparison({"--layouts", "0"}), comparison({"--base", ""}),
        comparison({"-o", "no/such/report"}), comparison({"--typo"}),
        local({"report"}), local({"diff", "--kind", "odd"}), local({"cancel"}),
        regbench({"submit"}), regbench({"rnu"})}) {
    SCOPED_TRACE(shellQuote(Bad.Args));
    const CommandResult Result = must(runCommand(Bad));
    EXPECT_EQ(Result.Status.Code, 2);
    EXPECT_EQ(Result.Stdout, "");
    EXPECT_THAT(Result.Stderr,
                testing::MatchesRegex("regbench: [^\n]*; [^\n]*\n"));
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(Folder.path()), {}), 1);
}

TEST_F(ProgramTest, TwoRunsShareAFolderAndEveryQueryFindsThem) {
  Process Other = must(Process::start(comparison({"--fail-on", "codegen"})));
  EXPECT_THAT(must(commandOutput(comparison({"--fail-on", "failure"}))),
              HasSubstr("codegen changed in 1 file"));
  EXPECT_EQ(Other.wait()->Code, 1);
  EXPECT_TRUE(nothingIsLeft());

  EXPECT_THAT(must(commandOutput(local({"status", "runs/1"}))),
              ContainsRegex("1 +finished"));
  EXPECT_THAT(must(commandOutput(local({"report", "--format", "JSON"}))),
              AllOf(HasSubstr("DIFF_KIND_CODEGEN"), HasSubstr("pushq")));
  EXPECT_THAT(must(commandOutput(local({"diff", "sum.ll"}))),
              HasSubstr("\n+\tpushq\t%rbp\n"));
  EXPECT_EQ(must(commandOutput(local({"diff", "1", "--kind", "crash"}))), "");
  EXPECT_EQ(must(commandOutput(local({"reproduce", "sum", "-o", "again"}))),
            "again\n");
  EXPECT_FALSE(fs::is_empty(Folder / "again"));
  EXPECT_EQ(must(runCommand(local({"report", "99"}))).Status.Code, 2);

  const Descriptor Full = must(openFile("/dev/full", O_WRONLY));
  EXPECT_EQ(
      must(Process::start(local({"report"}), {-1, Full.get()})).wait()->Code,
      2);
}

TEST_F(ProgramTest, AnInterruptedRunGivesWayToTheNext) {
  for (const int Signal : {SIGINT, SIGKILL}) {
    Process Run = startLongRun();
    Run.signal(Signal);
    const std::optional<ExitStatus> Ended = Run.wait(1min);
    ASSERT_TRUE(Ended);
    EXPECT_EQ(Ended->Code, Signal == SIGINT ? 2 : -1);
    EXPECT_TRUE(eventually([&] { return nothingIsLeft(); }));
    EXPECT_THAT(must(commandOutput(local({"status", "latest"}))),
                HasSubstr("interrupted"));
  }
  must(commandOutput(comparison()));
  EXPECT_THAT(must(commandOutput(local({"status"}))),
              ContainsRegex("\n3 +finished.*\n2 +cancelled.*\n1 +cancelled"));
}

TEST_F(ProgramTest, AnotherProcessCanCancelARun) {
  Process Run = startLongRun();
  EXPECT_THAT(must(commandOutput(local({"cancel", "latest"}))),
              HasSubstr("cancelled"));
  const std::optional<ExitStatus> Ended = Run.wait(1min);
  ASSERT_TRUE(Ended);
  EXPECT_EQ(Ended->Code, 2);
}

} // namespace
