// Changed lines, as they are read from a diff.

#include "tests/testing/Testing.h"
#include "workers/toolchain/impact/ChangedLines.h"

namespace regbench::test {
namespace {

using testing::ElementsAre;

SourceEdit parseHunk(llvm::StringRef Diff) {
  SourceEdit Edit{"llvm/lib/CodeGen/Example.cpp"};
  toolchain::parseEdit(Diff,
                       "#define DEBUG_TYPE \"example\"\n"
                       "// A comment.\n"
                       "first();\n"
                       "assert(A &&\n"
                       "       B);\n"
                       "#ifndef NDEBUG\n"
                       "verify();\n"
                       "#endif\n"
                       "last();\n",
                       Edit);
  return Edit;
}

TEST(SourceEdits, CommentsAreNoChange) {
  EXPECT_THAT(parseHunk("@@ -2 +2 @@\n-// Old.\n+// A comment.\n").Lines,
              testing::IsEmpty());
  EXPECT_THAT(parseHunk("@@ -1,0 +2,2 @@ void Pass::run() {\n").Lines,
              ElementsAre(3));
}

TEST(SourceEdits, ADeletionCountsAsTheNextLineOfCode) {
  const SourceEdit Edit =
      parseHunk("@@ -2 +1,0 @@ void Pass::run() {\n-removed();\n");
  EXPECT_THAT(Edit.Lines, ElementsAre(3));
  EXPECT_THAT(Edit.Keywords, ElementsAre("Example", "example", "run"));
}

TEST(SourceEdits, EveryLineOfAnAssertionIsRecognized) {
  for (const int Line : {3, 4, 5, 7, 9})
    EXPECT_EQ(
        parseHunk("@@ -1 +" + std::to_string(Line) + " @@\n").ChangesAssertions,
        Line != 3 && Line != 9)
        << Line;
}

} // namespace
} // namespace regbench::test
