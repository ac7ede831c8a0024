#include "support/Arguments.h"
#include "support/Bytes.h"
#include "support/Parallel.h"
#include "support/Process.h"
#include "support/Sleep.h"
#include "support/Targets.h"
#include "tests/testing/Testing.h"

#include "llvm/Support/JSON.h"

#include <rapidcheck.h>

namespace regbench::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

TEST(RunConcurrently, APrimaryErrorStopsTheSecondaryStepAndIsReturned) {
  bool WasStopped = false;
  EXPECT_EQ(toString(runConcurrently(
                [](const std::stop_token &) { return failure("primary"); },
                [&](const std::stop_token &Stop) {
                  WasStopped = !sleepFor(std::chrono::minutes(1), Stop);
                  return failure("secondary");
                },
                {})),
            "primary");
  EXPECT_TRUE(WasStopped);
  EXPECT_EQ(
      toString(runConcurrently(
          [](const std::stop_token &) -> llvm::Error {
            return llvm::Error::success();
          },
          [](const std::stop_token &) { return failure("secondary"); }, {})),
      "secondary");
}

TEST(Bytes, CompressionKeepsEveryByte) {
  EXPECT_TRUE(rc::check([](const std::string &Bytes) {
    RC_ASSERT(must(decompress(compress(Bytes))) == Bytes);
  }));
  const std::string Frame = compress(std::string(1000, 'x'));
  EXPECT_THAT(errorOf(decompress(Frame.substr(0, Frame.size() - 1))),
              HasSubstr("damaged"));
  EXPECT_THAT(errorOf(decompress("text")), HasSubstr("not a zstd frame"));
}

TEST(Bytes, AnyBytesBecomeText) {
  EXPECT_TRUE(rc::check([](const std::vector<char> &Bytes) {
    const std::string Text = toText({Bytes.data(), Bytes.size()});
    RC_ASSERT(llvm::json::isUTF8(Text) && Text.find('\0') == Text.npos);
  }));
  EXPECT_EQ(toText("caf\u00e9"), "caf\u00e9");
  EXPECT_EQ(toText({"a\0b", 3}), "a\uFFFDb");
}

TEST(Bytes, DigestCoversTheBoundariesOfParts) {
  EXPECT_NE(digestOfParts({"ab", "c"}), digestOfParts({"a", "bc"}));
  EXPECT_TRUE(isDigest(digestOf("")));
  EXPECT_FALSE(isDigest("../" + digestOf("").substr(3)));
}

TEST(Files, ContainedPathsStayInside) {
  EXPECT_TRUE(isContainedPath("a/..b/c d.ll"));
  for (const char *Name : {"", "/etc", "..", "a/../../b"})
    EXPECT_FALSE(isContainedPath(Name)) << Name;
}

TEST(Files, AFullDiskNamesItsRemedy) {
  EXPECT_THAT(errorOf(writeFile("/dev/full", "x")),
              HasSubstr("free some space"));
}

TEST(Process, AShellReadsQuotedArgumentsBack) {
  EXPECT_TRUE(rc::check([](const std::string &Arg) {
    RC_PRE(Arg.find('\0') == Arg.npos);
    RC_ASSERT(must(commandOutput(
                  {{"sh", "-c", "printf %s " + shellQuote({Arg})}})) == Arg);
  }));
}

TEST(Process, GivesInputFolderAndEnvironment) {
  const TemporaryFolder Folder;
  must(writeFile(Folder / "file", "2"));
  const CommandResult Result = must(
      runCommand({.Args = {"sh", "-c", "cat - file; echo $HOME >&2; exit 3"},
                  .Folder = Folder.path(),
                  .Environment = {"HOME=there"},
                  .Input = "1"}));
  EXPECT_EQ(Result.Stdout, "12");
  EXPECT_EQ(Result.Stderr, "there\n");
  EXPECT_EQ(Result.Status.Code, 3);
  EXPECT_THAT(errorOf(runCommand({{"/no/such/program"}})),
              HasSubstr("No such file"));
}

TEST(Process, ATimeoutOrAStopEndsGrandchildrenToo) {
  const TemporaryFolder Folder;
  Command Holder{.Args = {"sh", "-c", "flock lock sleep 1000 & wait"},
                 .Folder = Folder.path(),
                 .Timeout = 200ms};
  EXPECT_TRUE(must(runCommand(Holder)).TimedOut);
  EXPECT_TRUE(must(lockFile(Folder / "lock")));

  std::stop_source Stop;
  Stop.request_stop();
  Holder.Timeout.reset();
  Holder.Stop = Stop.get_token();
  EXPECT_THAT(errorOf(runCommand(Holder)), HasSubstr("stopped"));
}

TEST(Targets, KnowsNamesAndTriples) {
  EXPECT_EQ(must(canonicalTarget("riscv")), "RISCV");
  EXPECT_THAT(errorOf(canonicalTarget("Z80")), HasSubstr("Hexagon"));
  EXPECT_EQ(targetOfTriple("thumbv7m-none-eabi"), "ARM");
  EXPECT_EQ(targetOfTriple("x86-64"), "X86");
  EXPECT_EQ(targetOfTriple("arm64-apple-ios"), "AArch64");
  EXPECT_EQ(targetOfTriple("nothing"), "");
  for (const llvm::StringRef Target : defaultTargets())
    EXPECT_EQ(targetOfTriple(typicalTriple(Target)), Target);
}

} // namespace
} // namespace regbench::test
