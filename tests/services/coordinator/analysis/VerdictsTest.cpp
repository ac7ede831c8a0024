// Verdicts on simulated runs, where the truth is known.

#include "tests/services/coordinator/analysis/Simulation.h"
#include "tests/testing/Testing.h"

#include <random>

namespace regbench::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

/// About 0.07% of the total, so that 2% of it is about 0.001%.
constexpr unsigned SmallPass = 12;

Simulation twoTargets(uint64_t Seed, unsigned Cases = 150) {
  Simulation Run(Seed);
  Run.addCases("ARM", Cases);
  Run.addCases("X86", Cases);
  return Run;
}

Simulation noiseless(unsigned Cases = 50) {
  Simulation Run = twoTargets(1, Cases);
  Run.CommonNoise = Run.CaseNoise = 0;
  return Run;
}

void addStartUp(Simulation &Run, double Instructions) {
  Run.Edit = [=](auto &, unsigned Row, unsigned, double &, double &Head) {
    Head += Row == 0 ? Instructions : 0;
  };
}

TEST(Verdicts, EqualCountsAreUnchangedWithoutRepeats) {
  Simulation Run = noiseless();
  v1::Report Report = Run.run();
  EXPECT_EQ(Run.Rounds, 0u);
  EXPECT_THAT(Run.NativeCases, IsEmpty());
  EXPECT_EQ(Report.total().verdict(), v1::VERDICT_UNCHANGED);
  EXPECT_EQ(Report.geomean().verdict(), v1::VERDICT_UNCHANGED);
  ASSERT_EQ(Report.passes_size(), 32);
  for (const v1::Comparison &Pass : Report.passes())
    EXPECT_EQ(Pass.verdict(), v1::VERDICT_UNCHANGED) << Pass.name();
}

TEST(Verdicts, NoiseAndANewOptionRaiseNoAlarm) {
  unsigned Unchanged = 0, Passes = 0;
  for (uint64_t Seed = 0; Seed < 120; ++Seed) {
    Simulation Run = twoTargets(Seed, Seed % 4 ? 100 : 3);
    Run.Submission.set_layouts(std::array{0, 0, 0, 1, 2, 5, 8}[Seed % 7]);
    addStartUp(Run, 5000);
    v1::Report Report = Run.run();
    EXPECT_THAT(allFlagged(Report), IsEmpty()) << "seed " << Seed;
    if (Run.Submission.layouts() > 0) {
      EXPECT_EQ(Run.Rounds, 0u);
      continue;
    }
    for (const v1::Comparison &Pass : Report.passes())
      Unchanged += Pass.verdict() == v1::VERDICT_UNCHANGED;
    Passes += Report.passes_size();
  }
  EXPECT_GT(Unchanged, 0.95 * Passes);
}

TEST(Verdicts, RepeatsRevealNoiseFarAboveWhatIsAssumed) {
  unsigned Alarms = 0;
  for (uint64_t Seed = 0; Seed < 100; ++Seed) {
    Simulation Run = twoTargets(Seed, 30);
    Run.CommonNoise = 0.008;
    Run.CaseNoise = 0.04;
    Alarms += !allFlagged(Run.run()).empty();
  }
  EXPECT_LE(Alarms, 2u);
}

TEST(Verdicts, PlantedSlowdownsAreFoundOnTheirPassAndTargetAlone) {
  for (auto [Size, Needed] : {std::pair(0.02, 22u), {0.05, 30}, {0.2, 30}}) {
    unsigned Found = 0;
    for (uint64_t Seed = 0; Seed < 30; ++Seed) {
      Simulation Run = twoTargets(Seed);
      Run.plant(SmallPass, Size, "ARM");
      v1::Report Report = Run.run();
      EXPECT_LE(Run.LastLayout, 7u);
      if (flagged(Report.passes()).empty()) {
        // A miss says so, and is not passed off as no change.
        EXPECT_EQ(passOf(Report, "pass 12").verdict(),
                  v1::VERDICT_INCONCLUSIVE);
        continue;
      }
      ++Found;
      EXPECT_THAT(flagged(Report.passes()), ElementsAre("ARM/pass 12 slower"));
      EXPECT_NEAR(Report.passes(0).change_percent(), 100 * Size, 1);
    }
    EXPECT_GE(Found, Needed) << "of size " << Size;
  }
}

TEST(Verdicts, AnAccidentOfTheFirstLayoutIsDismissed) {
  Simulation Run = noiseless(400);
  Run.Edit = [](auto &, unsigned Row, unsigned Layout, double &, double &Head) {
    Head *= Row == SmallPass && Layout == 0 ? 1.08 : 1;
  };
  v1::Report Report = Run.run();
  EXPECT_THAT(allFlagged(Report), IsEmpty());
  EXPECT_EQ(passOf(Report, "pass 12").verdict(), v1::VERDICT_UNCHANGED);
  EXPECT_NEAR(passOf(Report, "pass 12").change_percent(), 0, 0.3);
}

TEST(Verdicts, OneWildLayoutDoesNotHideASlowdown) {
  Simulation Run = noiseless();
  Run.Edit = [](auto &, unsigned Row, unsigned Layout, double &, double &Head) {
    Head *= Row != SmallPass ? 1 : Layout == 5 ? 0.94 : 1.02;
  };
  EXPECT_NEAR(passOf(Run.run(), "pass 12").change_percent(), 2, 0.01);
}

TEST(Verdicts, APassThatSwingsIsInconclusive) {
  Simulation Run = noiseless();
  Run.Edit = [](auto &, unsigned Row, unsigned Layout, double &, double &Head) {
    Head *= Row != SmallPass ? 1 : Layout % 2 ? 0.97 : 1.05;
  };
  v1::Comparison Pass = passOf(Run.run(), "pass 12");
  EXPECT_EQ(Pass.verdict(), v1::VERDICT_INCONCLUSIVE);
  EXPECT_THAT(Pass.reason(), HasSubstr("varies"));
  EXPECT_EQ(Pass.layouts(), 8u);
}

TEST(Verdicts, AFewInstructionsInATinyPassAreNoChange) {
  Simulation Run = noiseless();
  Run.Edit = [](auto &, unsigned Row, unsigned, double &Base, double &Head) {
    if (Row == SmallPass)
      std::tie(Base, Head) = std::pair(100, 130);
  };
  EXPECT_THAT(allFlagged(Run.run()), IsEmpty());
}

TEST(Verdicts, TheTotalResolvesAHundredthOfAPercent) {
  Simulation Run = twoTargets(1, 500);
  Run.CommonNoise /= 10;
  Run.CaseNoise /= 10;
  Run.plant(2, 0.0003);
  v1::Report Report = Run.run();
  EXPECT_EQ(Report.total().verdict(), v1::VERDICT_SLOWER);
  EXPECT_LT(Report.total().change_percent(), 0.011);
  EXPECT_THAT(flagged(Report.passes()), IsEmpty());
}

TEST(Verdicts, StartUpCountsOnlyBeyondItsAllowance) {
  for (double Instructions : {9000, 60000}) {
    Simulation Run = noiseless();
    addStartUp(Run, Instructions);
    v1::Report Report = Run.run();
    auto Expected =
        Instructions == 9000 ? v1::VERDICT_UNCHANGED : v1::VERDICT_SLOWER;
    EXPECT_GT(Report.total().change_percent(), 0.02);
    EXPECT_EQ(Report.total().verdict(), Expected);
    EXPECT_EQ(Report.geomean().verdict(), Expected);
  }
}

TEST(Verdicts, TheVerifierIsInNoTotal) {
  Simulation Run = noiseless();
  Run.plant(1, 0.5, "X86");
  v1::Report Report = Run.run();
  EXPECT_THAT(allFlagged(Report), ElementsAre("X86/(machine verifier) slower"));
  EXPECT_EQ(Report.total().head(), Report.total().base());
}

TEST(Verdicts, OppositeChangesOnTwoTargetsBothShow) {
  Simulation Run = twoTargets(2);
  Run.plant(4, 0.05, "ARM");
  Run.plant(4, -0.05, "X86");
  v1::Report Report = Run.run();
  EXPECT_THAT(flagged(Report.targets()),
              ElementsAre("ARM slower", "X86 faster"));
  EXPECT_THAT(flagged(Report.passes()),
              UnorderedElementsAre("ARM/pass 4 slower", "X86/pass 4 faster"));
}

TEST(Verdicts, NoSuiteDrownsAnother) {
  Simulation Run(3);
  Run.addCases("ARM", 100);
  Run.addCases("ARM", 20, "programs", 1e10);
  Run.addFamily("ARM", "blocks", {100000, 1000000});
  Run.plant(5, 0.05, "codegen");
  Run.plant(6, 0.5, "scaling");
  v1::Report Report = Run.run();
  EXPECT_THAT(flagged(Report.passes()),
              UnorderedElementsAre("ARM/codegen/pass 5 slower",
                                   "ARM/scaling/pass 6 slower"));
  EXPECT_THAT(flagged(Report.suites()),
              ElementsAre("codegen slower", "scaling slower"));
  EXPECT_EQ(Report.total().base(),
            Report.suites(0).base() + Report.suites(1).base());
}

TEST(Verdicts, AChangeInOneCaseIsTracedToIt) {
  Simulation Run = twoTargets(4);
  Run.Edit = [](auto &Case, unsigned Row, unsigned, double &, double &Head) {
    Head += Row == 8 && Case.name() == "case 77" ? 2e6 : 0;
  };
  v1::Report Report = Run.run();
  ASSERT_THAT(flagged(Report.passes()), ElementsAre("ARM/pass 8 slower"));
  const v1::CaseCost &Top = Report.passes(0).top_cases(0);
  EXPECT_EQ(Top.case_name(), "case 77");
  EXPECT_NEAR(Top.head() - Top.base(), 2e6, 1e5);
}

TEST(Verdicts, SeparatelyLinkedCompilersGetWideMargins) {
  for (uint64_t Seed = 0; Seed < 10; ++Seed) {
    Simulation Run = twoTargets(Seed, 50);
    Run.Plan.mutable_toolchain()->set_layout_controlled(false);
    Run.Bias = 0.03;
    Run.plant(9, 0.3, "ARM");
    EXPECT_THAT(flagged(Run.run().passes()), ElementsAre("ARM/pass 9 slower"));
  }
}

TEST(Verdicts, OneCompilerWithTwoFlagsKeepsNarrowMargins) {
  for (std::string HeadDigest : {"a", "b"}) {
    Simulation Run = noiseless();
    v1::ToolchainInfo &Toolchain = *Run.Plan.mutable_toolchain();
    Toolchain.set_layout_controlled(false);
    Toolchain.mutable_base()->set_digest("a");
    Toolchain.mutable_head()->set_digest(HeadDigest);
    Run.plant(9, 0.06);
    EXPECT_EQ(passOf(Run.run(), "pass 9").verdict(),
              HeadDigest == "a" ? v1::VERDICT_SLOWER
                                : v1::VERDICT_INCONCLUSIVE);
  }
}

TEST(Verdicts, CpuTimeNeedsALargeChange) {
  for (uint64_t Seed = 0; Seed < 10; ++Seed) {
    Simulation Run = twoTargets(Seed, 50);
    Run.Plan.mutable_environment()->set_counter(v1::COUNTER_CPU_TIME);
    Run.CommonNoise = 0.04;
    Run.CaseNoise = 0.1;
    Run.plant(5, 0.4, "X86");
    EXPECT_THAT(flagged(Run.run().passes()), ElementsAre("X86/pass 5 slower"));
  }
}

TEST(Repeats, CostLittleOnALargeRun) {
  Simulation Run = twoTargets(5, 4000);
  Run.plant(SmallPass, 0.03);
  Run.plant(4, 0.02, "ARM");
  EXPECT_THAT(flagged(Run.run().passes()),
              UnorderedElementsAre("ARM/pass 12 slower", "X86/pass 12 slower",
                                   "ARM/pass 4 slower"));
  EXPECT_LT(Run.RepeatCost, 0.4);
}

TEST(Repeats, AreNotSpentOnASuiteThatThePooledVerdictCovers) {
  Simulation Run(3);
  Run.addCases("ARM", 100);
  Run.addFamily("ARM", "blocks", {100000, 1000000});
  Run.plant(12, 0.04);
  Run.CommonNoise = Run.CaseNoise = 0;

  EXPECT_THAT(allFlagged(Run.run()), ElementsAre("ARM/pass 12 slower"));
  for (const v1::ResultBatch &Batch : llvm::ArrayRef(Run.Batches).drop_front())
    for (const v1::CaseResult &Result : Batch.results())
      EXPECT_LT(Result.case_index(), 100U);
}

TEST(Repeats, AreNotSpentOnAnObviousChange) {
  Simulation Run = noiseless();
  Run.plant(2, 1);
  EXPECT_THAT(allFlagged(Run.run()), Contains("ARM/pass 2 slower"));
  EXPECT_EQ(Run.Rounds, 0u);
  EXPECT_FALSE(Run.NativeCases.empty());
}

TEST(Repeats, EndEarlyOnlyIfTheChangeIsIsolatedAndExact) {
  for (const auto &[ChangedRow, Drift, LastLayout] :
       {std::tuple(SmallPass, 0.0, 3U),
        {SmallPass, 0.001, 7U},
        {SmallPass - 1, 0.0, 7U}}) {
    Simulation Run = noiseless();
    Run.ChangedRows = {ChangedRow};
    Run.Edit = [&](auto &, unsigned Row, unsigned Layout, double &,
                   double &Head) {
      Head *= Row == SmallPass ? 1.03 + Drift * (Layout % 2) : 1;
    };
    const v1::Report Report = Run.run();
    EXPECT_THAT(allFlagged(Report), UnorderedElementsAre("ARM/pass 12 slower",
                                                         "X86/pass 12 slower"));
    EXPECT_NEAR(passOf(Report, "pass 12").change_percent(), 3, 0.1);
    EXPECT_EQ(Run.LastLayout, LastLayout);
  }
}

TEST(Repeats, DismissAnIsolatedAccidentInTheVerifierWhichIsInNoTotal) {
  constexpr unsigned Verifier = 1;
  Simulation Run = noiseless();
  Run.ChangedRows = {Verifier};
  Run.Edit = [](auto &, unsigned Row, unsigned Layout, double &, double &Head) {
    Head *= Row == Verifier && Layout == 0 ? 1.08 : 1;
  };
  EXPECT_THAT(allFlagged(Run.run()), IsEmpty());
}

TEST(Repeats, DismissAnIsolatedAccidentInExpensiveCases) {
  for (const unsigned ExpensiveCount : {1, 10}) {
    Simulation Run = noiseless(200);
    Run.addCases("ARM", ExpensiveCount, "programs", /*Typical=*/1e10);
    Run.ChangedRows = {SmallPass};
    Run.Edit = [](const v1::Case &Case, unsigned Row, unsigned Layout, double &,
                  double &Head) {
      if (Row == SmallPass)
        Head =
            Case.suite() == "programs" && Layout == 0 ? Head * 1.08 : Head + 3;
    };
    EXPECT_THAT(allFlagged(Run.run()), IsEmpty()) << ExpensiveCount;
  }
}

TEST(Repeats, ThatFailEndAndConfirmNothing) {
  Simulation Run = noiseless(300);
  Run.plant(SmallPass, 0.04);
  Run.Fails = [](uint32_t, unsigned Layout) { return Layout > 0; };
  v1::Report Report = Run.run();
  EXPECT_THAT(allFlagged(Report), IsEmpty());
  EXPECT_THAT(passOf(Report, "pass 12").reason(), HasSubstr("failed"));
  EXPECT_EQ(Report.coverage().cases_timed(), 600u);
}

TEST(Analysis, DoesNotDependOnTheOrderOfResults) {
  for (uint64_t Seed = 0; Seed < 5; ++Seed) {
    Simulation Run = twoTargets(Seed, 80);
    Run.addFamily("ARM", "blocks", {100, 200, 400});
    Run.plant(SmallPass, 0.03);
    Run.Fails = [](uint32_t Case, unsigned Layout) {
      return Case % 40 == Layout;
    };
    v1::Report InOrder = Run.run();

    std::vector<v1::ResultBatch> Singles;
    for (const v1::ResultBatch &Batch : Run.Batches) {
      for (const v1::CaseResult &Result : Batch.results()) {
        *Singles.emplace_back().add_results() = Result;
        *Singles.back().mutable_row_names() = Batch.row_names();
      }
    }
    std::shuffle(Singles.begin(), Singles.end(), std::mt19937(Seed));
    auto Shuffled = Analysis::create(Run.Submission, Run.Plan);
    for (const v1::ResultBatch &Single : Singles)
      Shuffled->add(Single);
    EXPECT_EQ(Shuffled->report().DebugString(), InOrder.DebugString());
    EXPECT_TRUE(Shuffled->followUp().Repeats.empty());
  }
}

} // namespace
} // namespace regbench::test
