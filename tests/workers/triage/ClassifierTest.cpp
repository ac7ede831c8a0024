// The kind of each difference, on written examples and on llc's real output.

#include "workers/triage/Classifier.h"
#include "support/Process.h"
#include "support/Targets.h"
#include "tests/testing/Testing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <rapidcheck.h>

namespace regbench::test {
namespace {

using namespace triage;
using llvm::StringRef;
using testing::ElementsAre;
using testing::IsEmpty;

struct Classified {
  v1::DiffKind Kind;
  UnitChange Units;
};

Classified compare(const std::string &Base, const std::string &Head,
                   const std::string &Target) {
  static std::map<std::string, RegisterTable> Tables;
  const auto Lookup = [&] {
    if (!Tables.contains(Target))
      Tables[Target] = RegisterTable::ofLinkedLlvm(Target);
    return TablePair{Tables[Target], Tables[Target]};
  };
  const Outcome Old{.Stdout = Base}, New{.Stdout = Head};
  const Output Before(Old), After(New);
  const std::vector<Change> Changes = classify(Before, After, Target, Lookup);
  return {worstKind(Changes),
          Changes.empty() ? UnitChange() : Changes[0].Units};
}

std::string mir(const std::string &LiveIns, const std::string &Code = "RET") {
  return "---\nname: f\nbody: |\n  bb.0:\n    liveins: " + LiveIns +
         "\n\n    " + Code + "\n...\n";
}

v1::DiffKind kindOfX86(const std::string &Base, const std::string &Head) {
  const auto Function = [](const std::string &Code) {
    return "\t.globl\tf # -- Begin function f\nf:\n" + Code +
           "\n\tretq\n # -- End function\n";
  };
  return compare(Function(Base), Function(Head), "X86").Kind;
}

TEST(LiveIns, AreComparedByUnits) {
  EXPECT_EQ(compare(mir("$q0"), mir("$s0, $s1, $d1"), "ARM").Kind,
            v1::DIFF_KIND_LIVEINS_SAME_UNITS);
  const Classified Moved = compare(mir("$d0"), mir("$s1, $s2"), "ARM");
  EXPECT_EQ(Moved.Kind, v1::DIFF_KIND_LIVEINS_CHANGED_UNITS);
  EXPECT_THAT(Moved.Units.Lost, ElementsAre("$s0"));
  EXPECT_THAT(Moved.Units.Gained, ElementsAre("$s2"));
}

TEST(LiveIns, LaneMasksSelectUnits) {
  const std::string Low = mir("$vgpr0_vgpr1:0x0000000000000003");
  EXPECT_EQ(compare(Low, mir("$vgpr0"), "AMDGPU").Kind,
            v1::DIFF_KIND_LIVEINS_SAME_UNITS);
  EXPECT_EQ(compare(Low, mir("$vgpr0_vgpr1"), "AMDGPU").Kind,
            v1::DIFF_KIND_LIVEINS_CHANGED_UNITS);
}

TEST(LiveIns, ASuperRegisterWithTheSameUnitsIsAmbiguous) {
  const Classified Roots = compare(mir("$eax"), mir("$al, $ah, $hax"), "X86");
  EXPECT_EQ(Roots.Kind, v1::DIFF_KIND_LIVEINS_SAME_UNITS);
  EXPECT_THAT(Roots.Units.Ambiguous, ElementsAre("$eax or $rax"));
  EXPECT_THAT(compare(mir("$ax"), mir("$al, $ah"), "X86").Units.Ambiguous,
              IsEmpty());
}

TEST(LiveIns, AnUnknownRegisterIsNeverTheSame) {
  EXPECT_EQ(compare(mir("$r0"), mir("$r0, $new0"), "ARM").Kind,
            v1::DIFF_KIND_LIVEINS_CHANGED_UNITS);
}

TEST(LiveIns, DoNotHideAChangeOfCode) {
  EXPECT_EQ(compare(mir("$d0", "A"), mir("$s0, $s1", "B"), "ARM").Kind,
            v1::DIFF_KIND_CODEGEN);
}

TEST(Kinds, PrintedAddressesAreNoDifference) {
  EXPECT_EQ(compare(mir("$r0", "DBG <0x11b3dbf8>"),
                    mir("$r0", "DBG <0x55aa01230>"), "ARM")
                .Kind,
            v1::DIFF_KIND_UNSPECIFIED);
}

TEST(Kinds, DescribeTheText) {
  const std::string Base = "\tmovl\t$1, %ecx\n\taddq\t%rcx, %rdx";
  EXPECT_EQ(kindOfX86(Base, Base + " # note"), v1::DIFF_KIND_COMMENTS);
  EXPECT_EQ(kindOfX86(Base, "\taddq\t%rcx, %rdx\n\tmovl\t$1, %ecx"),
            v1::DIFF_KIND_REORDERED);
  EXPECT_EQ(kindOfX86(Base, "\tmovl\t$1, %r8d\n\taddq\t%r8, %rdx"),
            v1::DIFF_KIND_RENAMED);
  for (const char *Head : {"\tmovl\t$1, %r8d\n\taddq\t%rcx, %rdx",
                           "\tmovl\t$1, %edx\n\taddq\t%rdx, %rdx",
                           "\tmovq\t$1, %rcx\n\taddq\t%rcx, %rdx"})
    EXPECT_EQ(kindOfX86(Base, Head), v1::DIFF_KIND_CODEGEN) << Head;
  EXPECT_EQ(kindOfX86("\tcallq\tr8\n\tmovl\t%eax, %ecx",
                      "\tcallq\tr9\n\tmovl\t%eax, %ecx"),
            v1::DIFF_KIND_CODEGEN);
}

/// The places in \p Text that match group 2 of \p Pattern, on lines of code.
std::vector<StringRef> sitesIn(StringRef Text, const llvm::Regex &Pattern) {
  std::vector<StringRef> Sites;
  const Listing Whole = splitListing(Text, formatOf(Text));
  const bool IsMir = Whole.Form == Format::Mir;
  bool InBody = !IsMir;
  for (StringRef Line : llvm::split(Text, '\n')) {
    if (IsMir && !Line.empty() && !Line.starts_with(" "))
      InBody = Line.starts_with("body:");
    if (!InBody || !Line.consume_front(IsMir ? "    " : "\t") ||
        Line.starts_with(".") || Line.starts_with("liveins:"))
      continue;
    if (!IsMir)
      Line = Line.take_front(Line.find(Whole.CommentMarker));
    for (llvm::SmallVector<StringRef> Groups; Pattern.match(Line, &Groups);) {
      Sites.push_back(Groups[2]);
      Line = Line.drop_front(Groups[2].end() - Line.begin());
      if (Groups[1].empty())
        break;
    }
  }
  return Sites;
}

using TargetAndForm = std::tuple<llvm::StringLiteral, bool>;
class Mutation : public testing::TestWithParam<TargetAndForm> {};

TEST_P(Mutation, AChangedOpcodeOrImmediateIsCodegen) {
  const auto [Target, IsMir] = GetParam();
  Command Llc{{releaseTool("llc"), "-mtriple=" + typicalTriple(Target).str(),
               sourceRoot() / "tests/workers/triage/Loop.ll", "-o", "-"}};
  if (IsMir)
    Llc.Args.emplace_back("-stop-before=prologepilog");
  const std::string Base = must(commandOutput(Llc));

  // Hexagon's assembly writes its operations like calls.
  const std::vector<StringRef> Opcodes = sitesIn(
      Base, llvm::Regex(IsMir ? "( = )([A-Zt][A-Z0-9][[:alnum:]_]+)"
                        : Target == "Hexagon" ? "([ \t])([a-z][a-z0-9.]+)\\("
                                              : "^()([a-z][a-z0-9_.]*)"));
  const std::vector<StringRef> Immediates =
      sitesIn(Base, llvm::Regex("([ \t#$]-?)([0-9]+)([,()]|$| |])"));
  ASSERT_GT(Opcodes.size(), 15U);
  ASSERT_GT(Immediates.size(), 3U);

  const auto KindWith = [&](StringRef Site, StringRef Text) {
    std::string Head = Base;
    Head.replace(Site.data() - Base.data(), Site.size(), Text);
    return compare(Base, Head, Target.str()).Kind;
  };
  EXPECT_TRUE(rc::check([&](uint16_t Where, uint16_t Which) {
    const StringRef Site = Opcodes[Where % Opcodes.size()];
    const StringRef Other = Opcodes[Which % Opcodes.size()];
    RC_ASSERT(
        KindWith(Site, Site == Other ? (Site + "1").str() : Other.str()) ==
        v1::DIFF_KIND_CODEGEN);
  }));
  EXPECT_TRUE(rc::check([&](uint16_t Where, uint8_t Step) {
    const StringRef Site = Immediates[Where % Immediates.size()];
    const std::string Other = llvm::utostr(std::stoull(Site.str()) + Step + 1);
    RC_ASSERT(KindWith(Site, Other) == v1::DIFF_KIND_CODEGEN);
  }));
}

INSTANTIATE_TEST_SUITE_P(
    AllTargets, Mutation,
    testing::Combine(testing::ValuesIn(defaultTargets().vec()),
                     testing::Bool()),
    [](const testing::TestParamInfo<TargetAndForm> &Info) {
      return std::get<0>(Info.param).str() +
             (std::get<1>(Info.param) ? "Mir" : "Assembly");
    });

} // namespace
} // namespace regbench::test
