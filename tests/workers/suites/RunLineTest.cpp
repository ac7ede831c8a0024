// From a test's text to its llc commands.

#include "tests/testing/Testing.h"
#include "workers/suites/lit/LlcCall.h"

#include <rapidcheck.h>

namespace regbench::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

lit::Script script(const std::string &Text) {
  return lit::parseScript("dir/a b.ll", Text, lit::Features(false));
}

std::vector<lit::LlcCall> calls(const std::string &Text) {
  return lit::findLlcCalls(script(Text));
}

TEST(RunLines, JoinsContinuationsAndSubstitutes) {
  const auto Calls = calls("; RUN: llc -O1 \\\n; RUN:   '-x=a b' < %s 2>&1 | "
                           "FileCheck %s\n; RUN: llc %S/Inputs/c.ll -o -\n");
  ASSERT_THAT(Calls, SizeIs(2));
  EXPECT_THAT(Calls[0].Command.Args, ElementsAre("llc", "-O1", "-x=a b"));
  EXPECT_EQ(Calls[0].StdinFile, "dir/a b.ll");
  EXPECT_EQ(Calls[1].Label, "3");
  EXPECT_THAT(Calls[1].Sources, ElementsAre("dir/Inputs/c.ll"));
}

TEST(RunLines, KnowsWhatIsMeantToFail) {
  EXPECT_EQ(calls("; RUN: not llc < %s")[0].Command.Expected,
            lit::Expectation::Failure);
  EXPECT_EQ(calls("; RUN: not --crash llc < %s")[0].Command.Expected,
            lit::Expectation::Crash);
  EXPECT_TRUE(script("; XFAIL: *\n; RUN: llc < %s").ExpectedToFail);
  EXPECT_FALSE(script("; XFAIL: asserts\n; RUN: llc < %s").ExpectedToFail);
}

TEST(RunLines, HonoursConditions) {
  EXPECT_EQ(script("; REQUIRES: asserts\n; RUN: llc").RuledOutBy.empty(),
            false);
  EXPECT_EQ(script("; UNSUPPORTED: !asserts\n; RUN: llc").RuledOutBy.empty(),
            false);
  EXPECT_EQ(script("; REQUIRES: asserts || arm-registered-target\n; RUN: llc")
                .RuledOutBy,
            "");
}

TEST(RunLines, FindsWhatMakesTheInput) {
  const auto Calls = calls("; RUN: opt %s -o %t.bc\n; RUN: opt %s -o %t.other\n"
                           "; RUN: llvm-dis < %t.bc | llc");
  ASSERT_THAT(Calls, SizeIs(1));
  ASSERT_THAT(Calls[0].Preparation, SizeIs(2));
  EXPECT_EQ(Calls[0].Preparation[0].Line, 1U);
  EXPECT_EQ(Calls[0].Preparation[1].Commands[0].program(), "llvm-dis");
}

TEST(RunLines, RefusesWhatLeavesTheFolder) {
  for (const char *Line :
       {"; RUN: bash -c true | llc", "; RUN: llc < %S/../../outside.ll",
        "; RUN: opt %s -o ../../outside | llc"})
    EXPECT_THAT(calls(Line).at(0).Refusal, Not(IsEmpty())) << Line;
}

TEST(RunLines, NoAcceptedCommandWritesOutside) {
  const std::vector<std::string> Words = {
      "llc", "opt", "not", "|",  "<",  ">",    "-o", "%s",    "%t",      "..",
      "/x",  "&&",  "cd",  "'a", "b'", "../y", "2>", "%S/..", "\n; RUN:"};
  EXPECT_TRUE(rc::check([&](const std::vector<uint8_t> &Choices) {
    std::string Text = "; RUN: llc";
    for (const uint8_t Choice : Choices)
      Text += " " + Words[Choice % Words.size()];
    for (const lit::LlcCall &Call : calls(Text))
      for (const std::string &File : Call.OutputFiles)
        RC_ASSERT(!Call.Refusal.empty() || isContainedPath(File));
  }));
}

} // namespace
} // namespace regbench::test
