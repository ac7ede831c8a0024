#include "workers/toolchain/PassNames.h"

#include "support/Targets.h"
#include "tests/testing/Testing.h"
#include "workers/toolchain/Release.h"

#include <gmock/gmock.h>

namespace regbench::test {
namespace {

using testing::Contains;
using testing::Key;
using testing::Not;
using testing::Pair;

TEST(PassNames, PassesArePairedByClassByArgumentOrByFile) {
  toolchain::PassRegistrations Registrations;
  Registrations.addFile("MachinePassRegistry.def", R"(
MACHINE_FUNCTION_PASS("folder", FoldingPass())
MACHINE_FUNCTION_PASS_WITH_PARAMS(
    "frame-setup", "FrameSetupPass", [](bool B) { return FrameSetupPass(B); })
MACHINE_FUNCTION_ANALYSIS("ranges", RangeAnalysis())
MACHINE_FUNCTION_PASS("new-only", NewOnlyPass())
)");
  Registrations.addFile("Folding.cpp", R"(
#define PASS_NAME \
  "Fold " "loads"
class FoldingLegacy : public MachineFunctionPass {
  struct Helper : Base {};
  StringRef getPassName() const override { return PASS_NAME; }
};
INITIALIZE_PASS(FoldingLegacy, "fold", "Not the row", false, false)
)");
  Registrations.addFile("Frames.cpp", R"(
#define DEBUG_TYPE "framesetup"
INITIALIZE_PASS_END(FS, DEBUG_TYPE,
                    "Frame Setup", false, false)
)");
  Registrations.addFile("Intervals.cpp", R"(
static const char Name[] = "Intervals";
INITIALIZE_PASS(IntervalsWrapperPass, "intervals", Name, false, true)
Intervals RangeAnalysis::run(MachineFunction &MF) {}
)");
  EXPECT_THAT(Registrations.pairPasses(),
              testing::ElementsAre(Pair("FoldingPass", "Fold loads"),
                                   Pair("FrameSetupPass", "Frame Setup"),
                                   Pair("RangeAnalysis", "Intervals")));
}

TEST(PassNames, TheReleaseKeepsItsLegacyNames) {
  const SourceTree Release = must(toolchain::obtainReleaseSource({}, {}));
  const TemporaryFolder State;
  const PassAliases Aliases = must(toolchain::findPassAliases(
      {Release, Release}, toolchain::Cache(State.path())));
  for (const auto &[Class, Row] : PassAliases{
           {"PHIEliminationPass",
            "Eliminate PHI nodes for register allocation"},
           {"LiveIntervalsAnalysis", "Live Interval Analysis"},
           {"X86/SelectionDAGISelPass", "X86 DAG->DAG Instruction Selection"},
           {"PrintMIRPass", "MIR Printing Pass"},
           {"RAGreedyPass", "Greedy Register Allocator"},
           {"PrologEpilogInserterPass",
            "Prologue/Epilogue Insertion & Frame Finalization"},
           {"SILowerControlFlowPass",
            "SI Lower control flow pseudo instructions"}})
    EXPECT_THAT(Aliases, Contains(Pair(Class, Row)));
  EXPECT_THAT(Aliases, Not(Contains(Key("DominatorTreePrinterPass"))));
}

TEST(Targets, BothSpellingsOfAnAmdgpuTripleHaveTheTarget) {
  EXPECT_EQ(targetOfTriple("amdgpu9.0a-amd-amdhsa"), "AMDGPU");
  EXPECT_EQ(targetOfTriple("amdgcn-amd-amdhsa"), "AMDGPU");
}

} // namespace
} // namespace regbench::test
