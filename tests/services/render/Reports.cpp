#include "tests/services/render/Reports.h"

#include "support/Targets.h"
#include "tests/testing/Testing.h"

#include <google/protobuf/text_format.h>

#include <cmath>

namespace regbench::test {

static void setCost(v1::Comparison &Cost, double Base, double Percent,
                    double Margin) {
  Cost.set_base(Base);
  Cost.set_head(Base * (1 + Percent / 100));
  Cost.set_change_percent(Percent);
  Cost.set_margin_percent(Margin);
  Cost.set_verdict(Percent > Margin    ? v1::VERDICT_SLOWER
                   : Percent < -Margin ? v1::VERDICT_FASTER
                                       : v1::VERDICT_UNCHANGED);
}

static v1::Comparison &addPass(v1::Report &Report, llvm::StringRef Target,
                               const std::string &Name, double Base,
                               double Percent) {
  v1::Comparison &Pass = *Report.add_passes();
  Pass.set_target(Target.str());
  Pass.set_name(Name);
  setCost(Pass, Base, Percent, 0.5);
  return Pass;
}

static void addCurve(v1::Report &Report, const std::string &Name,
                     double HeadExponent) {
  v1::Growth &Curve = *Report.add_growth();
  Curve.set_target("ARM");
  Curve.set_name(Name);
  Curve.set_family("blocks");
  Curve.set_base_exponent(1);
  Curve.set_head_exponent(HeadExponent);
  Curve.set_verdict(HeadExponent > 1.2 ? v1::VERDICT_SLOWER
                                       : v1::VERDICT_UNCHANGED);
  for (const int Size : {100, 200, 400, 800}) {
    v1::Growth::Point &Point = *Curve.add_points();
    Point.set_size(Size);
    Point.set_base(1e3 * Size);
    Point.set_head(1.1e5 * std::pow(Size / 100.0, HeadExponent));
  }
}

static void addDiff(v1::Report &Report, v1::DiffKind Kind,
                    llvm::StringRef Target, const std::string &Name) {
  v1::Diff &Diff = *Report.add_diffs();
  Diff.set_kind(Kind);
  Diff.set_target(Target.str());
  Diff.set_file("llvm/test/CodeGen/" + Target.str() + "/" + Name);
  Diff.set_case_name(Diff.file() + ":2");
  Diff.set_first_pass("Control Flow Optimizer");
  Diff.set_text("--- base\n+++ head\n@@ -10,4 +20,5 @@ encrypt\n \tpush\t{r4}\n"
                "-\tmov\tr0, #1\n+\tmov\tr0, #2\n+\tnop\n \tpop\t{r4}\n");
  Diff.add_functions()->set_function("encrypt");
  Diff.mutable_functions(0)->set_kind(Kind);
}

v1::Report quietReport() {
  v1::Report Report;
  Report.set_run("runs/7");
  v1::GitSource &Source = *Report.mutable_submission()->mutable_source();
  Source.mutable_base()->set_commit(std::string(40, 'a'));
  Source.mutable_base()->set_label("main");
  Source.mutable_head()->set_commit(std::string(40, 'b'));
  Source.mutable_head()->set_label("live-in-units");
  Report.mutable_submission()->add_suites()->set_name("codegen");
  Report.mutable_environment()->set_counter(
      v1::COUNTER_TRANSLATED_INSTRUCTIONS);
  Report.mutable_coverage()->set_cases_run(40159);
  Report.mutable_coverage()->set_cases_timed(40158);
  setCost(*Report.mutable_total(), 6e11, 0.001, 0.01);
  for (llvm::StringRef Target : defaultTargets()) {
    v1::Comparison &Total = *Report.add_targets();
    Total.set_target(Target.str());
    setCost(Total, 1e11, 0, 0.01);
    addPass(Report, Target, "Greedy Register Allocator", 9e9, 0.01);
    addPass(Report, Target, "Machine Instruction Scheduler", 7e9, 0);
  }
  return Report;
}

v1::Report busyReport(int LiveInCases) {
  v1::Report Report = quietReport();
  EXPECT_TRUE(google::protobuf::TextFormat::MergeFromString(
      must(readFile(sourceRoot() / "tests/services/render/busy.txtpb")),
      &Report));
  setCost(*Report.mutable_targets(0), 1e11, -0.3, 0.01);
  setCost(*Report.mutable_targets(2), 1e11, 0.3, 0.01);
  addPass(Report, "ARM", "Eliminate PHI nodes for register allocation", 1e9, 30)
      .add_top_cases()
      ->set_case_name("llvm/test/CodeGen/ARM/big.ll:1");
  addPass(Report, "X86", "Control Flow Optimizer", 4e9, -7.5);
  v1::Comparison &Open = addPass(Report, "RISCV", "Machine Sink", 2e9, 0.4);
  Open.set_verdict(v1::VERDICT_INCONCLUSIVE);
  Open.set_reason("layouts disagree");
  addCurve(Report, "Eliminate PHI nodes for register allocation", 1.9);
  addCurve(Report, "Greedy Register Allocator", 1.02);

  for (int I = 0; I < 11; ++I)
    addDiff(Report, v1::DIFF_KIND_CODEGEN, defaultTargets()[I / 4],
            "changed-" + std::to_string(I) + ".ll");
  addDiff(Report, v1::DIFF_KIND_REORDERED, "ARM", "moved.ll");
  for (int I = 0; I < LiveInCases; ++I)
    addDiff(Report, v1::DIFF_KIND_LIVEINS_SAME_UNITS, defaultTargets()[I % 6],
            "spelling-" + std::to_string(I) + ".mir");
  v1::DiffGroup &Group = *Report.add_diff_groups();
  Group.set_kind(v1::DIFF_KIND_LIVEINS_SAME_UNITS);
  Group.set_cases(LiveInCases);
  Group.set_files(LiveInCases);
  return Report;
}

void flood(v1::Report &Report, int Count) {
  for (int I = 0; I < Count; ++I) {
    const std::string Name = "Pass with the number " + std::to_string(I);
    addPass(Report, "Hexagon", Name, 1e10, 50);
    addCurve(Report, Name, 1.5);
    addDiff(Report, v1::DIFF_KIND_CODEGEN, "AArch64", Name + ".ll");
    *Report.add_diff_groups() = Report.diff_groups(0);
    *Report.add_quality() = Report.quality(0);
  }
}

void setAllStrings(google::protobuf::Message &Message,
                   const std::string &Text) {
  using Field = google::protobuf::FieldDescriptor;
  const google::protobuf::Reflection &Access = *Message.GetReflection();
  for (int I = 0; I < Message.GetDescriptor()->field_count(); ++I) {
    const Field *Member = Message.GetDescriptor()->field(I);
    const bool IsText = Member->type() == Field::TYPE_STRING;
    if (!IsText && Member->type() != Field::TYPE_MESSAGE)
      continue;
    if (!Member->is_repeated() && IsText)
      Access.SetString(&Message, Member, Text);
    else if (!Member->is_repeated())
      setAllStrings(*Access.MutableMessage(&Message, Member), Text);
    else
      for (int J = 0; J < Access.FieldSize(Message, Member); ++J) {
        if (IsText)
          Access.SetRepeatedString(&Message, Member, J, Text);
        else
          setAllStrings(*Access.MutableRepeatedMessage(&Message, Member, J),
                        Text);
      }
  }
}

} // namespace regbench::test
