// The parts of a report besides its verdicts on sums.

#include "tests/services/coordinator/analysis/Simulation.h"
#include "tests/testing/Testing.h"

#include <google/protobuf/text_format.h>

#include <cmath>

namespace regbench::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

template <typename Message> Message parse(const std::string &Text) {
  Message Result;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(Text, &Result));
  return Result;
}

using Curve = std::function<double(double Size)>;

/// The growth entries that are not unchanged, with "pass 7" on these curves.
std::vector<v1::Growth>
growthOf(const Curve &BaseCost, const Curve &HeadCost, uint64_t Seed = 0,
         const std::vector<uint32_t> &Sizes = {125, 250, 500, 1000, 2000}) {
  Simulation Run(Seed);
  Run.Submission.set_layouts(1);
  Run.addFamily("ARM", "blocks", Sizes);
  Run.Edit = [&](auto &Case, unsigned Row, unsigned, double &Base,
                 double &Head) {
    if (Row == 7)
      std::tie(Base, Head) =
          std::pair(BaseCost(Case.size()), HeadCost(Case.size()));
  };
  v1::Report Report = Run.run();
  EXPECT_GE(Report.growth_size(), 10);
  std::vector<v1::Growth> Changed;
  for (const v1::Growth &Fit : Report.growth())
    if (Fit.verdict() != v1::VERDICT_UNCHANGED)
      Changed.push_back(Fit);
  return Changed;
}

double linear(double N) { return 2e5 + 4000 * N; }
double allPairs(double N) { return linear(N) + 3 * N * N; }

TEST(Growth, AnAllPairsLoopIsFlaggedOnItsPassAlone) {
  for (uint64_t Seed = 0; Seed < 50; ++Seed) {
    std::vector<v1::Growth> Found = growthOf(linear, allPairs, Seed);
    ASSERT_EQ(Found.size(), 1u);
    EXPECT_EQ(Found[0].name(), "pass 7");
    EXPECT_EQ(Found[0].family(), "blocks");
    EXPECT_EQ(Found[0].verdict(), v1::VERDICT_SLOWER);
    EXPECT_NEAR(Found[0].base_exponent(), 0.95, 0.01);
    EXPECT_NEAR(Found[0].head_exponent(), 1.4, 0.1);
    EXPECT_EQ(Found[0].points_size(), 5);
  }
  EXPECT_EQ(growthOf(allPairs, linear).at(0).verdict(), v1::VERDICT_FASTER);
}

TEST(Growth, AConstantFactorIsNotGrowthEvenAboveAFixedCost) {
  for (double Power : {1, 2}) {
    auto Times = [=](double Factor) {
      return [=](double N) {
        return 5e6 * (1 + Factor * std::pow(N / 1000, Power));
      };
    };
    EXPECT_THAT(growthOf(Times(1), Times(4)), IsEmpty());
    EXPECT_THAT(growthOf(Times(4), Times(1)), IsEmpty());
  }
}

TEST(Growth, AJumpAtOneSizeOrTwoSizesAloneAreInconclusive) {
  auto Jump = [](double N) { return linear(N) * (N == 2000 ? 2 : 0.9); };
  EXPECT_EQ(growthOf(linear, Jump).at(0).verdict(), v1::VERDICT_INCONCLUSIVE);
  EXPECT_EQ(growthOf(linear, allPairs, 0, {1000, 2000}).at(0).verdict(),
            v1::VERDICT_INCONCLUSIVE);
}

TEST(Passes, AreShownAsAddedRemovedOrRenamed) {
  Simulation Run(1);
  Run.addCases("ARM", 40);
  Run.Edit = [Old = 0.0](auto &, unsigned Row, unsigned, double &Base,
                         double &Head) mutable {
    if (Row == 5)
      Old = std::exchange(Head, 0);
    if (Row == 6)
      std::tie(Base, Head) = std::pair(0, Old);
    // Alike in their sums, but not case by case.
    if (Row == 8)
      Head = 0;
    if (Row == 9)
      std::tie(Base, Head) = std::pair(0, 1.85 * Head);
  };
  v1::Report Report = Run.run();
  EXPECT_EQ(Report.passes_size(), 15);
  EXPECT_EQ(passOf(Report, "pass 6").presence(), v1::PRESENCE_RENAMED);
  EXPECT_EQ(passOf(Report, "pass 6").base_name(), "pass 5");
  EXPECT_EQ(passOf(Report, "pass 6").verdict(), v1::VERDICT_UNCHANGED);
  EXPECT_EQ(passOf(Report, "pass 8").presence(), v1::PRESENCE_REMOVED);
  EXPECT_EQ(passOf(Report, "pass 8").verdict(), v1::VERDICT_FASTER);
  EXPECT_EQ(passOf(Report, "pass 9").presence(), v1::PRESENCE_ADDED);
  EXPECT_EQ(passOf(Report, "pass 9").verdict(), v1::VERDICT_SLOWER);
  EXPECT_EQ(passOf(Report, "pass 2").presence(), v1::PRESENCE_BOTH);
}

/// Six cases on one target, with results written out in full.
class Written : public testing::Test {
protected:
  Written() { Sample.addCases("ARM", 6); }

  std::unique_ptr<Analysis> analyse(const std::string &Batch) {
    auto Result = Analysis::create(Sample.Submission, Sample.Plan);
    Result->add(parse<v1::ResultBatch>(Batch));
    return Result;
  }

  Simulation Sample{1};
};

constexpr const char *TwoTimedCases = R"(
  row_names: "a"
  results { case_index: 0 rows: 0 head_reused: true samples {
    base: 1000000 head: 8000000 base_peak_bytes: 4000000 head_peak_bytes: 6000000
  } }
  results { case_index: 1 rows: 0 varies_on_base: true samples {
    base: 4000000 head: 2000000 base_peak_bytes: 6000000 head_peak_bytes: 6000000
  } }
  results { case_index: 2 untimed_code: SKIP_REASON_FAILS_ON_ONE_SIDE }
  results { case_index: 3 not_run_code: SKIP_REASON_MISSING_INPUT })";

TEST_F(Written, SumsGeomeanAndMemory) {
  v1::Report Report = analyse(TwoTimedCases)->report();
  EXPECT_EQ(Report.total().base(), 5e6);
  EXPECT_EQ(Report.total().head(), 1e7);
  EXPECT_DOUBLE_EQ(Report.total().change_percent(), 100);
  EXPECT_NEAR(Report.geomean().base(), 2e6, 1);
  EXPECT_NEAR(Report.geomean().head(), 4e6, 1);
  EXPECT_EQ(Report.geomean().verdict(), v1::VERDICT_SLOWER);
  EXPECT_DOUBLE_EQ(Report.peak_memory().change_percent(), 20);
  EXPECT_EQ(Report.peak_memory().verdict(), v1::VERDICT_SLOWER);
  ASSERT_EQ(Report.suites_size(), 1);
  EXPECT_EQ(Report.suites(0).suite(), "codegen");
}

TEST_F(Written, CoverageAccountsForEveryAnsweredCase) {
  Sample.Submission.set_quick(true);
  Sample.Plan.mutable_case_list()->MergeFrom(parse<v1::CaseList>(R"(
    skipped { name: "x" skip_reason: SKIP_REASON_UNSUPPORTED_TEST not_applicable: true }
    skipped { name: "y" skip_reason: SKIP_REASON_MISSING_INPUT })"));
  EXPECT_EQ(analyse(TwoTimedCases)->report().coverage().DebugString(),
            parse<v1::Coverage>(R"(
    cases_run: 3 cases_timed: 2 cases_reused: 1 sample: true
    not_applicable { reason: "the test does not apply to this build"
                     skip_reason: SKIP_REASON_UNSUPPORTED_TEST
                     cases: 1 example_cases: "x" }
    not_run { reason: "an input is missing" skip_reason: SKIP_REASON_MISSING_INPUT
              cases: 2 example_cases: ["y", "case 3"] }
    untimed { reason: "fails on one side" skip_reason: SKIP_REASON_FAILS_ON_ONE_SIDE
              cases: 1 example_cases: "case 2" }
    varies_on_base: "case 1")")
                .DebugString());
}

TEST_F(Written, NothingTimedIsInconclusive) {
  auto Subject =
      analyse(R"(results { untimed_code: SKIP_REASON_FAILS_ON_ONE_SIDE })");
  EXPECT_EQ(Subject->report().total().verdict(), v1::VERDICT_INCONCLUSIVE);
  EXPECT_TRUE(Subject->followUp().empty());
}

TEST_F(Written, NativeTimeIsAskedForOnceAndGetsAPairedInterval) {
  auto Subject = analyse(TwoTimedCases);
  EXPECT_THAT(Subject->followUp().NativeCases, ElementsAre(0));
  Subject->add(parse<v1::NativeTiming>(
      "cases: 1 base_seconds: [9, 10, 11] head_seconds: [9.9, 11, 12.1]"));
  EXPECT_TRUE(Subject->followUp().empty());
  v1::Comparison Native = Subject->report().native_time();
  EXPECT_NEAR(Native.change_percent(), 10, 1e-9);
  // Student's 97.5% point for two degrees of freedom is 4.303.
  EXPECT_NEAR(Native.margin_percent(), 4.303 / std::sqrt(3), 1e-3);
  EXPECT_EQ(Native.verdict(), v1::VERDICT_SLOWER);
}

TEST_F(Written, DiffsAreOrderedAndGroupedByCause) {
  v1::Report Report = analyse(R"(
    results { case_index: 0 diff {
      case_name: "a:1" file: "a" target: "X86" kind: DIFF_KIND_LIVEINS_SAME_UNITS
      check { status: CHECK_STATUS_FAILS update_script: "update.py" }
      functions { ambiguous_registers: "$eax or $rax" }
      functions { ambiguous_registers: "$eax or $rax" } } }
    results { case_index: 1 diff {
      case_name: "b:1" file: "b" target: "ARM" kind: DIFF_KIND_CRASH
      message: "rare" first_pass: "p"
      check { status: CHECK_STATUS_FAILS_ON_BASE_TOO } } }
    results { case_index: 2 diff {
      case_name: "c:1" file: "c" target: "ARM" kind: DIFF_KIND_CRASH
      message: "usual" first_pass: "p" check { status: CHECK_STATUS_FAILS } } }
    results { case_index: 3 diff {
      case_name: "c:2" file: "c" target: "X86" kind: DIFF_KIND_CRASH
      message: "usual" first_pass: "p" check { status: CHECK_STATUS_FAILS } } }
  )")
                          ->report();
  ASSERT_EQ(Report.diffs_size(), 4);
  EXPECT_EQ(Report.diffs(3).case_name(), "a:1");
  ASSERT_EQ(Report.diff_groups_size(), 3);
  EXPECT_EQ(Report.diff_groups(0).DebugString(), parse<v1::DiffGroup>(R"(
    kind: DIFF_KIND_CRASH message: "usual" pass: "p" cases: 2 files: 1
    targets: ["ARM", "X86"] example_cases: ["c:1", "c:2"])")
                                                     .DebugString());
  ASSERT_EQ(Report.failing_tests_size(), 2);
  EXPECT_THAT(Report.failing_tests(0).files(), ElementsAre("c"));
  EXPECT_EQ(Report.failing_tests(1).update_script(), "update.py");
  ASSERT_EQ(Report.ambiguous_registers_size(), 1);
  EXPECT_EQ(Report.ambiguous_registers(0).cases(), 1u);
}

TEST_F(Written, QualityIsGivenOverChangedAndOverAllFunctions) {
  v1::Report Report = analyse(R"(
    results { case_index: 0 base_quality { functions: 7 instructions: 900 }
              head_quality { functions: 7 instructions: 900 } }
    results { case_index: 1 base_quality { functions: 3 instructions: 100 }
              head_quality { functions: 3 instructions: 110 }
      diff { target: "ARM" kind: DIFF_KIND_CODEGEN
        functions { function: "f" kind: DIFF_KIND_CODEGEN
          base_quality { instructions: 20 occupancy: 8 }
          head_quality { instructions: 18 occupancy: 4 spills: 1 } }
        functions { function: "g" kind: DIFF_KIND_CODEGEN
          base_quality { instructions: 30 occupancy: 8 }
          head_quality { instructions: 42 occupancy: 10 } }
        functions { function: "h" kind: DIFF_KIND_COMMENTS
          base_quality { instructions: 50 } head_quality { instructions: 50 } }
      } })")
                          ->report();
  ASSERT_EQ(Report.quality_size(), 3);
  const v1::QualityChange &Instructions = Report.quality(0);
  EXPECT_EQ(Instructions.metric(), "instructions");
  EXPECT_EQ(Instructions.changed_functions(), 2u);
  EXPECT_EQ(Instructions.all_functions(), 10u);
  EXPECT_DOUBLE_EQ(Instructions.percent_of_changed(), 20);
  EXPECT_DOUBLE_EQ(Instructions.percent_of_all(), 1);
  EXPECT_EQ(Instructions.outliers(0).function(), "g");
  EXPECT_EQ(Report.quality(1).metric(), "spills");
  EXPECT_FALSE(Report.quality(1).has_percent_of_changed());
  EXPECT_EQ(Report.quality(2).metric(), "occupancy");
  EXPECT_EQ(Report.quality(2).outliers(0).function(), "f");
}

} // namespace
} // namespace regbench::test
