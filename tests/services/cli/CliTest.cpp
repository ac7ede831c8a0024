// The parts of the commands that need no coordinator.

#include "services/cli/Client.h"
#include "services/cli/Conditions.h"
#include "services/cli/Progress.h"
#include "tests/testing/Testing.h"

#include "llvm/Support/GlobPattern.h"

#include <google/protobuf/text_format.h>
#include <rapidcheck.h>

using namespace regbench;
using namespace regbench::cli;
using namespace regbench::test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

namespace {

/// The conditions that hold for a report in protobuf's text format.
std::vector<std::string> holding(const std::string &Text) {
  v1::Report Report;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(Text, &Report));
  std::vector<std::string> Names;
  for (const Condition &Test :
       must(findConditions({"Slower", "total", "growth", "inconclusive",
                            "failure", "codegen", "diff", "tests"})))
    if (Test.Holds(Report))
      Names.push_back(Test.Name);
  return Names;
}

TEST(Conditions, EachHoldsForWhatItNames) {
  EXPECT_THAT(holding("total { verdict: VERDICT_FASTER }"), IsEmpty());
  EXPECT_THAT(holding("passes { verdict: VERDICT_SLOWER }"),
              ElementsAre("slower"));
  EXPECT_THAT(holding("targets { verdict: VERDICT_SLOWER }"),
              ElementsAre("slower", "total"));
  EXPECT_THAT(holding("growth { verdict: VERDICT_SLOWER }"),
              ElementsAre("slower", "growth"));
  EXPECT_THAT(holding("total { verdict: VERDICT_INCONCLUSIVE }"),
              ElementsAre("inconclusive"));
  EXPECT_THAT(holding("diff_groups { kind: DIFF_KIND_CRASH }"),
              ElementsAre("failure", "codegen", "diff"));
  EXPECT_THAT(holding("diff_groups { kind: DIFF_KIND_REORDERED }"),
              ElementsAre("codegen", "diff"));
  EXPECT_THAT(holding("diff_groups { kind: DIFF_KIND_LIVEINS_SAME_UNITS }"
                      "failing_tests { files: 'a.mir' }"),
              ElementsAre("diff", "tests"));
  EXPECT_THAT(errorOf(findConditions({"slow"})), HasSubstr("choose from"));
}

v1::Progress progress(const char *Activity, int Done, int Total) {
  v1::Progress Made;
  Made.set_activity(Activity);
  Made.set_done(Done);
  Made.set_total(Total);
  return Made;
}

TEST(Progress, TimeLeftComesFromThisActivityAndThisProcessAlone) {
  ProgressMeter Meter;
  Meter.update(progress("building", 1, 2), 0);
  Meter.update(progress("measuring", 50, 100), 600);
  EXPECT_EQ(Meter.describe(601, 0), "measuring 50%");
  Meter.update(progress("measuring", 60, 100), 610);
  EXPECT_EQ(Meter.describe(612, 10), "[######....] measuring 60%, 38 s left");
  Meter.update(progress("listing", 0, 0), 620);
  EXPECT_EQ(Meter.describe(625, 10), "listing, 5 s");
}

TEST(Names, ARunIsANumberOrTheLatest) {
  for (const char *Name : {"7", "runs/7", "latest"})
    EXPECT_TRUE(namesRun(Name)) << Name;
  for (const char *Name : {"", "runs/", "7.ll", "-7"})
    EXPECT_FALSE(namesRun(Name)) << Name;
}

TEST(Names, PartOfAPathFindsItWhateverItHolds) {
  EXPECT_TRUE(rc::check([] {
    const auto Part = *rc::gen::container<std::string>(
        rc::gen::elementOf(std::string("a/.[]{},!^-\\ ")));
    const std::string Glob = globOver(Part);
    RC_ASSERT(
        must(llvm::GlobPattern::create(Glob, 16)).match("x" + Part + "y"));
  }));
}

} // namespace
