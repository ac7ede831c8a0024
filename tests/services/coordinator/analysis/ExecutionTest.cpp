// Which programs are executed, and what the report says about the others.

#include "services/coordinator/analysis/Analysis.h"
#include "tests/testing/Testing.h"

#include <random>

namespace regbench::test {
namespace {

/// Each program has two files, and then the case that executes it.
v1::Plan createPlan(unsigned ProgramCount) {
  v1::Plan Plan;
  for (unsigned Index = 0; Index < 3 * ProgramCount; ++Index) {
    v1::Case &Case = *Plan.mutable_case_list()->add_cases();
    Case.set_name(std::to_string(Index));
    Case.set_program(std::to_string(Index / 3));
    Case.set_config("O2");
    Case.set_target("X86");
    Case.set_executes(Index % 3 == 2);
  }
  return Plan;
}

TEST(Execution, AProgramHasEqualCodeOnlyIfAllOfItsFilesDo) {
  constexpr unsigned ProgramCount = 60;
  const v1::Plan Plan = createPlan(ProgramCount);
  v1::Submission Submission;
  Submission.add_suites()->set_name("execution");
  const auto Results = Analysis::create(Submission, Plan);
  EXPECT_EQ(Results->report().execution_coverage().pending_count(),
            ProgramCount);

  std::mt19937 Random(1);
  v1::ResultBatch Files, Runs;
  std::vector<uint32_t> Expected;
  for (uint32_t First = 0; First < 3 * ProgramCount; First += 3) {
    bool MayDiffer = false;
    for (const uint32_t Index : {First, First + 1}) {
      v1::CaseResult &Result = *Files.add_results();
      Result.set_case_index(Index);
      const unsigned Outcome = Random() % 8;
      if (Outcome == 0)
        Result.mutable_diff()->set_kind(v1::DIFF_KIND_REORDERED);
      if (Outcome == 1)
        Result.set_not_run_code(v1::SKIP_REASON_WORKERS_LOST);
      Result.set_varies_on_base(Outcome == 2);
      MayDiffer |= Outcome <= 2;
    }
    if (MayDiffer)
      Expected.push_back(First + 2);
  }
  Results->add(Files);
  ASSERT_EQ(Results->followUp().Repeats.size(), 1U);
  EXPECT_THAT(Results->followUp().Repeats[0].Cases,
              testing::UnorderedElementsAreArray(Expected));

  for (const uint32_t Index : Expected) {
    v1::CaseResult &Result = *Runs.add_results();
    Result.set_case_index(Index);
    Result.mutable_executed_instructions()->set_base(1000);
    Result.mutable_executed_instructions()->set_head(1100);
  }
  Runs.mutable_results(0)->set_not_run_code(v1::SKIP_REASON_BASE_PROGRAM_FAILS);
  Results->add(Runs);
  EXPECT_TRUE(Results->followUp().empty());
  const v1::Report Report = Results->report();
  EXPECT_EQ(Report.execution_coverage().identical_count(),
            ProgramCount - Expected.size());
  EXPECT_EQ(Report.execution_coverage().executed_count(), Expected.size() - 1);
  EXPECT_EQ(Report.execution_coverage().not_executed_size(), 1);
  EXPECT_EQ(Report.execution(0).verdict(), v1::VERDICT_SLOWER);
  EXPECT_NEAR(Report.program_geomeans().execution(0).change_percent(), 10,
              1e-9);
}

} // namespace
} // namespace regbench::test
