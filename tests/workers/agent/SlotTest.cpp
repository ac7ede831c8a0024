// Each kind of task, carried out with the release's llc on a user's suite.

#include "workers/agent/Slot.h"
#include "support/Bytes.h"
#include "support/Process.h"
#include "tests/testing/Testing.h"
#include "workers/suites/Packing.h"

namespace regbench::test {
namespace {

using testing::HasSubstr;

constexpr char Loop[] = R"(target triple = "armv7-linux-gnueabihf"
define i32 @sum(i32 %n, i1 %c) {
entry:
  br i1 %c, label %loop, label %exit
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 3
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %r = phi i32 [%n, %entry], [%i, %loop]
  ret i32 %r
}
)";

class SlotTest : public testing::Test {
protected:
  void SetUp() override {
    must(writeFile(Folder / "suite/loop.ll", Loop));
    must(writeFile(Folder / "suite/wrong.ll",
                   "target triple = \"armv7-linux-gnueabihf\"\nnonsense\n"));
    Suite = must(packFolder(Folder / "suite"));
    v1::Submission &Submission = *Task.mutable_submission();
    Submission.mutable_prebuilt()->set_base_llc(releaseTool("llc"));
    Submission.mutable_prebuilt()->set_head_llc(releaseTool("llc"));
    Submission.add_targets("ARM");
    Submission.add_suites()->set_name("mine");
    Submission.mutable_suites(0)->set_digest(digestOf(Suite));
  }

  v1::TaskResult carryOut() { return Place.carryOut(Task, {}, {}); }

  /// Plans a new run and measures its cases under layouts 0 and 1.
  v1::ResultBatch planAndMeasure() {
    Task.set_run(Task.run() + "1");
    Task.mutable_prepare();
    const v1::TaskResult Planned = carryOut();
    EXPECT_EQ(Planned.failure().message(), "");
    *Task.mutable_cases() = Planned.plan().case_list().cases();
    for (const uint32_t Number : {0, 1}) {
      Task.mutable_measure()->add_case_indexes(Number);
      Task.mutable_measure()->add_layouts(Number);
    }
    const v1::TaskResult Measured = carryOut();
    EXPECT_EQ(Measured.failure().message(), "");
    if (Measured.batch().results_size() != 2)
      throw std::runtime_error("no results");
    return Measured.batch();
  }

  TemporaryFolder Folder;
  std::string Suite;
  Sessions Shared{
      Folder / "state",
      {.FetchBlob = [&](llvm::StringRef) -> llvm::Expected<std::string> {
        return Suite;
      }}};
  Slot Place = must(Slot::claim(Folder / "state/slots", Shared));
  v1::Task Task;
};

TEST_F(SlotTest, EqualSidesCostTheSameAndFailuresAreNotTimed) {
  const v1::ResultBatch Batch = planAndMeasure();
  const v1::CaseResult &Good = Batch.results(0), &Bad = Batch.results(1);
  ASSERT_EQ(Good.samples_size(), 2);
  EXPECT_GT(Good.rows_size(), 50);
  for (const v1::Sample &Sample : Good.samples())
    EXPECT_THAT(Sample.head(), testing::ElementsAreArray(Sample.base()));
  EXPECT_FALSE(Good.has_diff() || Bad.has_diff());
  EXPECT_EQ(Bad.untimed_code(), v1::SKIP_REASON_FAILS_ON_BOTH_SIDES);
  EXPECT_THAT(Bad.detail(), HasSubstr("wrong.ll"));
  EXPECT_EQ(Bad.samples_size(), 0);
}

TEST_F(SlotTest, AStoredBaseAnswersAsAFreshOneDoes) {
  planAndMeasure();
  Task.mutable_submission()->add_head_args(
      "-phi-elim-split-all-critical-edges");
  v1::ResultBatch Reused = planAndMeasure();
  EXPECT_TRUE(Reused.results(0).base_reused());
  EXPECT_FALSE(Reused.results(0).head_reused());

  Task.mutable_submission()->set_no_skip(true);
  const v1::ResultBatch Fresh = planAndMeasure();
  Reused.mutable_results(0)->clear_base_reused();
  EXPECT_EQ(Reused.DebugString(), Fresh.DebugString());
}

TEST_F(SlotTest, NativeTimingLeavesOutACaseThatFails) {
  planAndMeasure();
  Task.mutable_confirm()->set_rounds(2);
  EXPECT_EQ(Task.cases_size(), 2);
  EXPECT_EQ(carryOut().timing().cases(), 1U);
}

TEST_F(SlotTest, AnUnknownFlagEndsTheRun) {
  Task.mutable_submission()->add_head_args("-no-such-flag");
  Task.mutable_prepare();
  const v1::TaskFailure Failure = carryOut().failure();
  EXPECT_TRUE(Failure.permanent());
  EXPECT_THAT(Failure.message(), HasSubstr("--head-arg"));
  EXPECT_THAT(Failure.message(), HasSubstr("-no-such-flag"));
}

TEST_F(SlotTest, ExplainsTimesAndReproducesAChange) {
  Task.mutable_submission()->add_head_args("-O0");
  EXPECT_EQ(planAndMeasure().results(0).diff().kind(), v1::DIFF_KIND_CODEGEN);
  Task.mutable_cases()->RemoveLast();

  Task.mutable_explain()->set_pass("Greedy Register Allocator");
  const v1::Explanation Explained = carryOut().explanation();
  EXPECT_GT(Explained.base(), 1000);
  EXPECT_EQ(Explained.head(), 0);
  EXPECT_THAT(Explained.DebugString(), HasSubstr("llvm::"));

  Task.mutable_confirm()->set_rounds(3);
  EXPECT_THAT(
      carryOut().timing().head_seconds(),
      testing::AllOf(testing::SizeIs(3), testing::Each(testing::Gt(0))));

  Task.mutable_reproduce();
  const v1::FileSet Files = carryOut().reproduction();
  for (const v1::FileSet::File &File : Files.files())
    must(writeFile(Folder / "out" / File.path(), File.content()));
  for (const std::string Side : {"base", "head"}) {
    const std::string Recorded =
        must(readFile(Folder / "out" / (Side + ".stdout")));
    EXPECT_THAT(Recorded, HasSubstr("sum:"));
    EXPECT_EQ(must(commandOutput({{"sh", Folder / "out" / Side / "run.sh"}})),
              Recorded);
  }
}

} // namespace
} // namespace regbench::test
