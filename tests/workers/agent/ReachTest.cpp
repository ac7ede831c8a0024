// Skipping, on a small program that is compiled as LLVM is.

#include "workers/agent/Reach.h"
#include "support/Process.h"
#include "tests/testing/Testing.h"
#include "workers/toolchain/impact/Changes.h"

#include "llvm/ADT/StringExtras.h"

namespace regbench::test {
namespace {

/// Each letter of its argument picks one thing to do.
constexpr llvm::StringLiteral Program = R"(
extern "C" int puts(const char *), atoi(const char *);
#define APART __attribute__((noinline))
int Table[] = {1, 2, 3};
int *Pointer = Table;
struct Shape { virtual int sides() { return 0; } };
struct Square : Shape { int sides() override { return 4; } };
APART Shape *makeSquare() { return new Square; }
static int inlined(int N) { return N + 5; }
APART int caller(int N) { return inlined(N); }
APART int rare(int N) { return N * 7; }
APART int callsRare(int N) { return rare(N); }
APART int lookUp(int N) { return Pointer[N]; }
APART int greet() { return puts("hello"); }
APART int part() { return puts("goodbye"); }
APART int first(int N) { return N + 10; }
APART int second(int N) { return N + 20; }
int (*Hook)(int) = first, (*Spare)(int) = second;
APART int forward(int N) { return Hook(N); }
APART int setting() { return atoi("8"); }
int Option = setting();
// More.
int main(int N, char **Args) {
  switch (*Args[1]) {
  case 'c': return caller(N);
  case 'f': return forward(N);
  case 'g': return greet();
  case 'l': return lookUp(N);
  case 'o': return Option;
  case 'p': return part();
  case 'r': return callsRare(N);
  case 's': return makeSquare()->sides();
  }
}
)";
constexpr llvm::StringLiteral Letters = "cfgloprs";

struct Linked : Compiler {
  const v1::CompilerInfo &info() const override {
    return v1::CompilerInfo::default_instance();
  }
  llvm::Expected<Path> llc(unsigned) override { return File; }
  llvm::Expected<std::optional<Path>> companion() override {
    return std::nullopt;
  }
  Path File;
};

class ReachTest : public testing::Test {
protected:
  Path build(const std::string &Text, toolchain::CompiledSide &Side) {
    const Path Object = Folder / "unit.o";
    const Path File = Folder / ("program" + llvm::utostr(++Builds));
    must(commandOutput(
        {.Args = {releaseTool("clang++"), "-O2", "-fPIC", "-c",
                  "-fno-semantic-interposition", "-xc++", "-",
                  "-ffunction-sections", "-fdata-sections", "-o", Object},
         .Input = Text}));
    must(commandOutput({{releaseTool("clang++"), "-fuse-ld=lld", "-no-pie",
                         Object, "-o", File}}));
    Side.Inputs.Objects["unit.o"] =
        must(Store.addBlob(toolchain::Tier::Private, must(readFile(Object))));
    return File;
  }

  /// The letters that have to run on the head, once \p From becomes \p To.
  std::string affected(llvm::StringRef From, llvm::StringRef To,
                       bool SameFlags = true) {
    EXPECT_EQ(Program.count(From), 1U) << From.str();
    if (Base.File.empty())
      Base.File = build(Program.str(), Pair.Base);
    const Path Head =
        build(llvm::join(llvm::split(Program, From), To), Pair.Head);
    Reach Changes(
        must(toolchain::findChanges(Pair, {Base.File, Head}, Store, "")),
        SameFlags);
    const auto Traced =
        Probe::create({.Compiler = Base.File, .Traced = Changes.traced()});
    std::string Found;
    for (const char Letter : Letters) {
      const Execution Run = must(Traced->run(
          {.Args = {std::string(1, Letter)}, .Folder = Folder.path()}, {}));
      if (!must(Changes.isUnaffected(Run.Entered, Base, Folder.path(), {})))
        Found += Letter;
    }
    return Found;
  }

  TemporaryFolder Folder;
  toolchain::Cache Store{Folder / "cache"};
  toolchain::CompiledPair Pair;
  Linked Base;
  unsigned Builds = 0;
};

TEST_F(ReachTest, ChangedCodeAffectsTheCasesThatEnterIt) {
  EXPECT_EQ(affected("N * 7", "N * 9"), "r");
  EXPECT_EQ(affected("N + 5", "N + 6"), "c");
  EXPECT_EQ(affected("N + 10", "N + 11"), "f");
  EXPECT_EQ(affected("Hook(N)", "Spare(N)"), "f");
  EXPECT_EQ(affected("return 4", "return 3"), "s");
  EXPECT_EQ(affected("// More.", "int unused() { return puts(\"new\"); }"), "");
}

TEST_F(ReachTest, ChangedDataAffectsTheCasesThatCouldReadIt) {
  EXPECT_EQ(affected("{1, 2, 3}", "{1, 2, 4}"), "l");
  EXPECT_EQ(affected("\"hello\"", "\"hello, world\""), "g");
  EXPECT_EQ(affected("= first", "= second"), "f");
  EXPECT_EQ(affected("int sides() override { return 4; }", ""), "s");
}

TEST_F(ReachTest, AnyDoubtAffectsEveryCase) {
  EXPECT_EQ(affected("\"8\"", "\"9\""), Letters);
  EXPECT_EQ(affected("// More.",
                     "__attribute__((constructor(200))) void early() {"
                     "  Table[2] = puts(\"\"); }"),
            Letters);
  EXPECT_EQ(affected("// More.", "extern \"C\" void *malloc(unsigned long) {"
                                 "  return nullptr; }"),
            Letters);
  EXPECT_EQ(affected("N * 7", "N * 9", /*SameFlags=*/false), Letters);
}

} // namespace
} // namespace regbench::test
