// The text, Markdown and JSON reports, and what the query commands print.

#include "services/render/Render.h"
#include "services/render/Explanation.h"
#include "services/render/Listings.h"
#include "services/render/Terminal.h"
#include "services/render/Words.h"
#include "tests/services/render/Reports.h"
#include "tests/testing/Testing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

#include <rapidcheck.h>

using namespace regbench;
using namespace regbench::cli;
using namespace regbench::test;
using llvm::StringRef;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

namespace {

std::string textOf(const v1::Report &Report) {
  return renderText(summarize(Report), /*Color=*/false);
}

bool fitsWidth(StringRef Text) {
  return llvm::all_of(llvm::split(Text, '\n'), [](StringRef Line) {
    return size_t(llvm::sys::unicode::columnWidthUTF8(Line)) <= ScreenColumns;
  });
}

bool fitsScreen(StringRef Text) {
  return fitsWidth(Text) && Text.count('\n') <= ScreenLines;
}

TEST(Words, SmallChangesDoNotLookLikeNone) {
  EXPECT_EQ(signedPercent(0.003), "+0.0030%");
  EXPECT_EQ(signedPercent(-4.7), "-4.70%");
  EXPECT_EQ(signedPercent(-0.0), "0%");
  EXPECT_EQ(scaled(15.6e9), "15.6 G");
  EXPECT_EQ(scaled(-999999), "-1.00 M");
  EXPECT_EQ(duration(3900), "1 h 05 min");
  EXPECT_EQ(counted(2592, "pass"), "2,592 passes");
}

TEST(Words, ControlCharactersAreSpeltOut) {
  EXPECT_EQ(printable("caf\u00e9\x1b[2J\n\u009b\u202e"),
            "caf\u00e9\\x1b[2J\\x0a\\x9b\\u202e");
}

TEST(Terminal, AnyBytesStayPrintableAndInsideTheScreen) {
  EXPECT_TRUE(rc::check([](const std::string &A, const std::string &B) {
    TerminalWriter Out(/*Color=*/false, ScreenColumns);
    Out.line(A + " " + B + A, Tone::Bad, 2);
    Out.table({{"a"}, {"b", true}, {"c"}}, {{{A, B, A}}, {{B, "", A}}}, 2);
    RC_ASSERT(llvm::json::isUTF8(Out.text()));
    RC_ASSERT(fitsWidth(Out.text()));
  }));
}

TEST(Text, AQuietBranchGetsAShortAnswer) {
  const std::string Text = textOf(quietReport());
  EXPECT_THAT(Text, testing::StartsWith(
                        "Run 7: live-in-units (bbbbbbbbbb) against main "
                        "(aaaaaaaaaa)\n"
                        "Compile time: no pass flagged. Total unchanged, "
                        "+0.0010% ±0.010%.\n"
                        "Output: no difference in 40,159 cases.\n"));
  EXPECT_THAT(Text, HasSubstr("counted by translation"));
  EXPECT_LT(llvm::count(Text, '\n'), 12);
}

TEST(Text, RealChangesComeBeforeLiveInsAndAllFitOneScreen) {
  const std::string Text = textOf(busyReport(2592));
  EXPECT_TRUE(fitsScreen(Text)) << Text;
  for (const char *Part :
       {"slower on ARM", "faster on X86", "1 failing case",
        "codegen changed in 11 files", "Live segment doesn't end",
        "SI Lower control flow", "live-intervals.mir", "n^1.00 to n^1.90",
        "$eax or $rax", "2 for update_mir_test_checks.py", "1 to edit by hand",
        "layouts disagree", "12 not run", "20,000 with stored results",
        "encrypt (4 to 7)", "regbench diff 7", "regbench explain 7"})
    EXPECT_THAT(Text, HasSubstr(Part));
  EXPECT_THAT(Text,
              ContainsRegex("reordered +ARM +ARM/moved.ll +Control Flow"));
  EXPECT_THAT(Text, ContainsRegex("slower +ARM +Eliminate.*\\+30.0% +±0.50%"));
  EXPECT_LT(Text.find("moved.ll"), Text.find("same units in 2,592 files"));
  EXPECT_THAT(Text, Not(HasSubstr("spelling-")));
}

TEST(Text, AFloodHidesNeitherAGainNorARareKind) {
  v1::Report Report = busyReport(10);
  flood(Report, 300);
  const std::string Text = textOf(Report);
  EXPECT_TRUE(fitsScreen(Text)) << Text;
  EXPECT_THAT(Text, AllOf(ContainsRegex("faster +X86"), HasSubstr("moved.ll"),
                          HasSubstr("occupancy"), HasSubstr(" of 312)")));
}

TEST(Text, WhatIsNotKnownIsSaid) {
  v1::Report Report = quietReport();
  Report.mutable_total()->set_verdict(v1::VERDICT_INCONCLUSIVE);
  Report.mutable_total()->set_reason("too few layouts");
  Report.mutable_coverage()->set_sample(true);
  Report.set_partial(true);
  EXPECT_THAT(textOf(Report),
              AllOf(HasSubstr("Total inconclusive"),
                    HasSubstr("too few layouts"), HasSubstr("a sample"),
                    HasSubstr("early answer")));
  EXPECT_THAT(textOf({}), AllOf(HasSubstr("no case could be timed"),
                                HasSubstr("no case could be compared")));
}

TEST(Text, AddedAndRenamedPassesAreShownAsSuch) {
  v1::Report Report = quietReport();
  Report.mutable_passes(0)->set_presence(v1::PRESENCE_ADDED);
  Report.mutable_passes(1)->set_presence(v1::PRESENCE_RENAMED);
  Report.mutable_passes(1)->set_base_name("Old");
  EXPECT_THAT(textOf(Report), AllOf(ContainsRegex("Allocator +added"),
                                    HasSubstr("Scheduler (was Old)")));
}

TEST(Text, TheNextCommandFindsTheSameRun) {
  EXPECT_EQ(summarize(busyReport(1), {"--state", "my state"}).Next.front(),
            "regbench diff 7 --state 'my state'");
}

TEST(Text, NoNameDrivesTheTerminal) {
  v1::Report Report = busyReport(1);
  setAllStrings(Report, "\x1b]0;title\a\r");
  v1::Run Run;
  v1::Explanation Explanation;
  Explanation.add_functions()->set_head(1);
  setAllStrings(Run, Report.run());
  setAllStrings(Explanation, Report.run());
  for (const std::string &Text :
       {textOf(Report), renderMarkdown(summarize(Report)),
        renderRuns(Run, false, false), renderDiff(Report.diffs(1), true, false),
        renderDiffList(&Report.diffs(1), false),
        renderExplanation(Report.passes(0), Explanation, false)}) {
    EXPECT_EQ(Text.find_first_of("\x1b\a\r"), std::string::npos);
    EXPECT_THAT(Text, HasSubstr("x1b"));
  }
}

TEST(Markdown, HasTheContentOfTheText) {
  const std::string Text = renderMarkdown(summarize(busyReport(2592)));
  EXPECT_THAT(Text, HasSubstr("| kind | target | file | first pass |\n"
                              "|---|---|---|---|\n"));
  EXPECT_THAT(Text, HasSubstr("| reordered | ARM | ARM/moved.ll | Control"));
  EXPECT_THAT(Text, HasSubstr("\n    regbench diff 7\n"));
}

TEST(Markdown, NamesStayText) {
  v1::Report Report = busyReport(1);
  setAllStrings(Report, "<b>[a](http://x)|`*@me");
  Report.set_run("runs/7");
  const std::string Text = renderMarkdown(summarize(Report));
  EXPECT_THAT(Text, HasSubstr(R"(\<b\>\[a\](http\://x)\|\`\*@<!-- -->me)"));
  EXPECT_THAT(Text, Not(ContainsRegex("<b>|\\[a]|http://|@me")));
}

TEST(Json, HasFieldsWithDefaultValues) {
  const llvm::json::Value Json =
      must(llvm::json::parse(must(renderJson(quietReport()))));
  const llvm::json::Object &Report = *Json.getAsObject();
  EXPECT_TRUE(Report.getArray("diffs")->empty());
  const llvm::json::Object &Pass =
      *(*Report.getArray("passes"))[1].getAsObject();
  EXPECT_EQ(Pass.getNumber("changePercent"), 0);
  EXPECT_EQ(Pass.getString("verdict"), "VERDICT_UNCHANGED");
}

TEST(Listings, ADiffIsColouredOnlyOnRequest) {
  const v1::Diff Diff = busyReport(0).diffs(1);
  EXPECT_THAT(renderDiff(Diff, false, true),
              HasSubstr("\x1b[31m-\tmov\tr0, #1\x1b[0m\n"
                        "\x1b[32m+\tmov\tr0, #2\x1b[0m\n"));
  EXPECT_THAT(renderDiff(Diff, false, false), HasSubstr("\n-\tmov\tr0, #1\n"));
}

TEST(Listings, ARunThatNothingWorksOnIsInterrupted) {
  v1::Run Run;
  Run.set_state(v1::RUN_STATE_MEASURING);
  Run.mutable_progress()->set_done(1);
  Run.mutable_progress()->set_total(4);
  EXPECT_THAT(renderRuns(Run, false, false), HasSubstr("measuring 25%"));
  EXPECT_THAT(renderRuns(Run, true, false), HasSubstr("interrupted 25%"));
}

} // namespace
