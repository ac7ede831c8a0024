// Whole cases, on the release's llc with a flag that stands for a branch.

#include "support/Git.h"
#include "tests/testing/Testing.h"
#include "tests/workers/triage/ReleaseLlc.h"
#include "workers/triage/Failure.h"
#include "workers/triage/Sizer.h"
#include "workers/triage/UnifiedDiff.h"

#include "llvm/ADT/STLExtras.h"

#include <csignal>

namespace regbench::test {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

const Words LoopOnX86 = {"-mtriple=x86_64", "-o", "-",
                         sourceRoot() / "tests/workers/triage/Loop.ll"};

Finding examine(const std::string &Target, const Words &Args,
                const Words &HeadFlags, const std::string &Input = "",
                const Words &BaseFlags = {}, bool ExpectsFailure = false) {
  ProcessRerunner Again;
  Again.Base = {.Args = {releaseTool("llc")}, .Input = Input};
  llvm::append_range(Again.Base.Args, Args);
  Again.Head = Again.Base;
  llvm::append_range(Again.Base.Args, BaseFlags);
  llvm::append_range(Again.Head.Args, HeadFlags);
  const auto Run = [&](v1::Side Side) {
    return must(Again.run(Side, Again.arguments(Side), 0));
  };
  const Outcome Base = Run(v1::SIDE_BASE);
  v1::Case Case;
  Case.set_target(Target);
  Case.set_expects_failure(ExpectsFailure);
  const auto Llc = std::make_shared<PrebuiltCompiler>();
  return must(Triage::create(Llc, Llc, /*VerifiesDiffs=*/true)
                  ->examine(Case, &Base, Run(v1::SIDE_HEAD), Again));
}

TEST(Triage, AListingThatHangsTheAssemblerHasNoSize) {
  const auto SizeOf = [](const std::string &Packet) {
    return triage::assembleApart("hexagon", "", {5},
                                 triage::boundary(0, "begin") + ":\n{\n" +
                                     Packet + "\n" +
                                     triage::boundary(0, "end") + ":\n")[0];
  };
  EXPECT_EQ(SizeOf("if (p0) jump:nt .SP+12]"), std::nullopt);
  EXPECT_EQ(SizeOf("r0 = #1\n}"), 4U);
}

TEST(Triage, EqualOutputsAreMeasuredAndNothingMore) {
  const Finding Found = examine("X86", LoopOnX86, {});
  EXPECT_FALSE(Found.Diff);
  EXPECT_EQ(Found.BaseQuality.functions(), 2U);
  EXPECT_GT(Found.BaseQuality.code_bytes(), Found.BaseQuality.instructions());
}

TEST(Triage, NamesTheFirstPassAndTheFunction) {
  const Finding Found = examine("X86", LoopOnX86, {"-disable-block-placement"});
  ASSERT_TRUE(Found.Diff);
  EXPECT_EQ(Found.Diff->kind(), v1::DIFF_KIND_CODEGEN);
  EXPECT_EQ(Found.Diff->first_pass(),
            "Branch Probability Basic Block Placement");
  EXPECT_THAT(Found.Diff->first_pass_text(), HasSubstr("\n-bb."));
  ASSERT_EQ(Found.Diff->functions_size(), 1);
  EXPECT_EQ(Found.Diff->functions(0).function(), "loop");
}

TEST(Triage, MeasuresSpillsAndStack) {
  const Finding Found =
      examine("X86", LoopOnX86, {"-regalloc=fast", "-optimize-regalloc=false"});
  EXPECT_EQ(Found.BaseQuality.spills(), 0U);
  EXPECT_GT(Found.HeadQuality.spills(), 3U);
  EXPECT_GT(Found.HeadQuality.reloads(), 3U);
  EXPECT_GT(Found.HeadQuality.code_bytes(), Found.BaseQuality.code_bytes());
  EXPECT_NE(Found.HeadQuality.stack_bytes(), Found.BaseQuality.stack_bytes());
}

TEST(Triage, MeasuresAmdgpuRegisters) {
  const Finding Found =
      examine("AMDGPU", {"-mtriple=amdgcn", "-mcpu=gfx900"}, {"-O0"}, R"(
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %x) {
  store i32 %x, ptr addrspace(1) %p
  ret void
})");
  EXPECT_GT(Found.BaseQuality.vgprs(), 0U);
  EXPECT_GT(Found.HeadQuality.sgprs(), 0U);
  EXPECT_EQ(Found.BaseQuality.occupancy(), 10U);
}

TEST(Triage, AFailureOnOneSideIsBlamedOrCredited) {
  const Words Breaks = {"-start-after=no-such-pass"};
  EXPECT_EQ(examine("X86", LoopOnX86, Breaks).Diff.value().kind(),
            v1::DIFF_KIND_ERROR);
  EXPECT_EQ(examine("X86", LoopOnX86, {}, "", Breaks).Diff.value().kind(),
            v1::DIFF_KIND_FIXED);
  EXPECT_FALSE(examine("X86", LoopOnX86, Breaks, "", Breaks).Diff);
}

TEST(Triage, CodeThatFollowsAnExpectedErrorIsCompared) {
  const auto Against = [](const Words &HeadFlags) {
    return examine("X86", {"-mtriple=x86_64"}, HeadFlags, R"(
      define i32 @f(i32 %a) {
        call void asm "", "{nowhere}"(i32 %a)
        ret i32 %a
      })",
                   {}, /*ExpectsFailure=*/true)
        .Diff;
  };
  EXPECT_FALSE(Against({}));
  EXPECT_EQ(Against({"-frame-pointer=all"}).value().kind(),
            v1::DIFF_KIND_CODEGEN);
}

TEST(Triage, OutputThatVariesInTheReleaseIsNotBlamed) {
  const GitRepository Release(releaseRepository());
  const std::tuple<std::string, std::string, Words> Tests[] = {
      {"X86",
       "win-import-call-optimization.ll",
       {"-mtriple=x86_64-pc-windows-msvc"}},
      {"ARM",
       "constantpool-promote-duplicate.ll",
       {"-mtriple=arm-linux-gnueabi", "-arm-promote-constant"}}};
  for (const auto &[Target, File, Args] : Tests) {
    const std::string Input = must(Release.output(
        {"show", "main:llvm/test/CodeGen/" + Target + "/" + File}));
    for (int Try = 0; Try < 4; ++Try)
      EXPECT_FALSE(examine(Target, Args, {}, Input).Diff) << File;
  }
}

TEST(Triage, RareVariationOfTheHeadIsNotFiledUnderTheBase) {
  /// The head's code differs in one of every Period runs.
  struct VaryingHead : Rerunner {
    std::vector<std::string> arguments(v1::Side) const override { return {}; }
    llvm::Expected<Outcome> run(v1::Side Side, llvm::ArrayRef<std::string>,
                                unsigned) override {
      const bool Differs =
          Side == v1::SIDE_HEAD && HeadRunCount++ % Period == 0;
      return Outcome{.Stdout =
                         std::string("\t.text\n\t.type f,@function\nf:\n") +
                         (Differs ? "\tnop\n" : "") + "\tretq\n"};
    }
    unsigned Period = 1, HeadRunCount = 0;
  };
  for (const unsigned Period : {8, 32}) {
    VaryingHead Reruns;
    Reruns.Period = Period;
    v1::Case Case;
    Case.set_target("X86");
    const auto Llc = std::make_shared<PrebuiltCompiler>();
    const Outcome Base = must(Reruns.run(v1::SIDE_BASE, {}, 0));
    const Finding Result =
        must(Triage::create(Llc, Llc, /*VerifiesDiffs=*/false)
                 ->examine(Case, &Base, must(Reruns.run(v1::SIDE_HEAD, {}, 0)),
                           Reruns));
    EXPECT_FALSE(Result.VariesOnBase);
    // Two departures in 64 runs could be chance, and are reported as undecided.
    EXPECT_EQ(Result.VariesOnHead, Period == 32);
    EXPECT_EQ(Result.Diff &&
                  Result.Diff->kind() == v1::DIFF_KIND_NONDETERMINISTIC,
              Period == 8);
  }
}

TEST(Failure, OneCauseHasOneMessage) {
  const auto Verifier = [](const std::string &Function) {
    return *triage::failureOf(
        {Ending::Signalled, SIGABRT, "",
         "# After Some Pass\n*** Bad machine code: Bad use of %" + Function +
             " ***\n*** Bad machine code: Another ***\n- function:    " +
             Function + "\nLLVM ERROR: Found 1 machine code errors.\n"});
  };
  EXPECT_EQ(Verifier("f").Kind, v1::DIFF_KIND_VERIFIER);
  EXPECT_EQ(Verifier("f").Pass, "Some Pass");
  EXPECT_EQ(Verifier("f").summary(), "Bad use of %...; Another");
  EXPECT_TRUE(Verifier("f").hasCauseOf(Verifier("g")));
}

TEST(UnifiedDiff, ALongTextIsCutWithANotice) {
  std::string Text(3 * triage::MaxTextBytes, '\n');
  EXPECT_TRUE(triage::cutToSize(Text));
  EXPECT_LE(Text.size(), triage::MaxTextBytes);
  EXPECT_THAT(Text, HasSubstr("cut"));
}

} // namespace
} // namespace regbench::test
