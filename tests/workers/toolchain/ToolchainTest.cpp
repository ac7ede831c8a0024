// Real overlay builds, for a small target.

#include "workers/toolchain/Toolchain.h"
#include "tests/testing/LlvmClone.h"
#include "workers/toolchain/Preamble.h"
#include "workers/toolchain/link/Layout.h"

#include "llvm/ADT/StringExtras.h"

#include <rapidcheck.h>

namespace regbench::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Overlay : public testing::Test {
protected:
  static const LlvmClone &clone() {
    static const LlvmClone Shared;
    return Shared;
  }

  llvm::Expected<Toolchain> build(const FileContents &Files) {
    static const TemporaryFolder State;
    v1::Submission Submission;
    v1::GitSource &Source = *Submission.mutable_source();
    Source.set_repository(clone().folder());
    Source.mutable_base()->set_commit(clone().git({"rev-parse", "main"}));
    Source.mutable_head()->set_commit(clone().commit("head", Files));
    Submission.add_targets("ARM");
    return obtainToolchain(
        Submission, {State.path(), 2},
        {[&](llvm::StringRef, uint64_t, uint64_t) { ++Steps; }}, {});
  }

  static std::string compile(Compiler &Side) {
    const CommandResult Result =
        must(runCommand({.Args = {must(Side.llc(0)), "-mtriple=arm"},
                         .Input = "define void @f() { ret void }"}));
    return Result.Stdout + Result.Stderr;
  }

  unsigned Steps = 0;
};

TEST_F(Overlay, AHeaderReachesItsUnitsOnBothSidesOnce) {
  const FileContents Files = clone().inserting(
      "llvm/lib/CodeGen/PHIEliminationUtils.h", "namespace llvm {",
      "extern \"C\" int puts(const char *);\n"
      "static const int Greeted = puts(\"unit\");");
  const Toolchain Built = must(build(Files));
  EXPECT_EQ(Built.Info.kind(), v1::BUILD_KIND_OVERLAY);
  // The header's two readers, and llc's own three units.
  EXPECT_EQ(Built.Info.compiled_units(), 5U);
  EXPECT_THAT(compile(*Built.Timed.Head), HasSubstr("unit\nunit\n"));
  EXPECT_THAT(compile(*Built.Timed.Base), Not(HasSubstr("unit\n")));

  Steps = 0;
  EXPECT_EQ(must(build(Files)).Info.DebugString(), Built.Info.DebugString());
  EXPECT_EQ(Steps, 0U);
}

TEST_F(Overlay, APreambleFollowsTheContentOfItsHeaders) {
  const std::string Source = "llvm/lib/BinaryFormat/Wasm.cpp";
  // The two headers have one size, which is all that clang compares.
  for (const std::string Word : {"one", "two"}) {
    const Toolchain Built = must(build(
        {{"llvm/lib/BinaryFormat/Word.h",
          "#pragma once\n#include <cstdio>\n#define WORD \"" + Word + "\"\n"},
         {Source, "#include \"Word.h\"\n" +
                      clone().git({"show", "main:" + Source}) +
                      "\nstatic const int Printed = puts(WORD);\n"}}));
    EXPECT_THAT(compile(*Built.Timed.Head), HasSubstr(Word + "\n"));
  }
}

TEST(Preamble, EndsAtAnythingThatCouldChangeAnInclude) {
  const std::string Start = "// A comment.\r\n\r\n#include \"a/B.h\" // "
                            "Remark.\r\n#include <vector>\n";
  for (const char *End :
       {"", "#define X\n", "#ifdef X\n", "/*\n", "int I;\n",
        "#include \"T.inc\"\n", "#include <T.def>\n", "// Continued \\\n"})
    EXPECT_THAT(toolchain::listLeadingIncludes(
                    Start + End + (*End ? "#include <map>\n" : "")),
                testing::ElementsAre("\"a/B.h", "<vector"))
        << End;
}

TEST_F(Overlay, ATableReachesTheUnitsThatIncludeItsOutput) {
  const Toolchain Built =
      must(build(clone().inserting("llvm/lib/Target/ARM/ARMCallingConv.td",
                                   "def CC_ARM_APCS_GHC : CallingConv<[",
                                   "CCIfType<[i1], CCPromoteToType<i32>>,")));
  // ARMCallingConv.cpp, and llc's own three units.
  EXPECT_EQ(Built.Info.compiled_units(), 4U);
  EXPECT_NE(Built.Info.base().digest(), Built.Info.head().digest());
  EXPECT_EQ(compile(*Built.Timed.Head), compile(*Built.Timed.Base));
}

TEST_F(Overlay, NewDataMovesNoPassIdentity) {
  const Toolchain Built = must(build(clone().withPhiCode(
      "static volatile char Added[999] = {1}; Added[1] = 1;")));
  const auto Identities = [](Compiler &Side, unsigned Layout) {
    std::string Found;
    const std::string Symbols =
        must(commandOutput({{releaseTool("llvm-nm"), must(Side.llc(Layout))}}));
    for (const llvm::StringRef Line : llvm::split(Symbols, '\n'))
      if (Line.ends_with("2IDE") || Line.ends_with("3KeyE"))
        Found += Line;
    return Found;
  };
  EXPECT_THAT(Identities(*Built.Timed.Base, 0),
              HasSubstr("PHIElimination2IDE"));
  for (const unsigned Layout : {0, 1})
    EXPECT_TRUE(Identities(*Built.Timed.Base, Layout) ==
                Identities(*Built.Timed.Head, Layout));
  EXPECT_FALSE(Identities(*Built.Timed.Base, 0) ==
               Identities(*Built.Timed.Base, 1));
}

TEST_F(Overlay, ABranchThatDoesNotLinkIsAtFault) {
  llvm::Error Problem =
      build(clone().withPhiCode("void missing(); missing();")).takeError();
  EXPECT_TRUE(Problem.isA<InputError>());
  EXPECT_THAT(errorOf(std::move(Problem)), HasSubstr("missing"));
}

TEST(Layout, SharedDataStaysAndNothingOverlaps) {
  using Sizes = std::vector<std::pair<uint8_t, uint8_t>>;
  EXPECT_TRUE(rc::check([](const Sizes &Pairs, uint8_t Layout) {
    std::vector<toolchain::Datum> Base, Head;
    for (const auto &[Size, Change] : Pairs) {
      Base.push_back({llvm::utostr(Base.size()), Size + 1U, 1U << Size % 5});
      Head.push_back(Base.back());
      if (Change % 4 == 1)
        Head.back().Size += Change;
      else if (Change % 4 == 2)
        Head.back().Key += " new";
    }
    const auto Before = toolchain::placeData(Base, Base, Layout);
    const auto After = toolchain::placeData(Head, Base, Layout);
    for (size_t I = 0; I < Head.size(); ++I) {
      RC_ASSERT(After[I] % Head[I].Alignment == 0U);
      if (Head[I].Key == Base[I].Key && Head[I].Size == Base[I].Size)
        RC_ASSERT(After[I] == Before[I]);
      for (size_t J = 0; J < I; ++J)
        RC_ASSERT(After[I] + Head[I].Size <= After[J] ||
                  After[J] + Head[J].Size <= After[I]);
    }
  }));
}

} // namespace
} // namespace regbench::test
