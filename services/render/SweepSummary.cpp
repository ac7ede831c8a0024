#include "services/render/SweepSummary.h"

#include "services/render/Words.h"
#include "support/DiffKinds.h"

#include "llvm/ADT/STLExtras.h"

#include <array>
#include <cmath>

using namespace llvm;

namespace regbench::cli {

namespace {

constexpr const char *MetricTitles[] = {
    "compile time", "code size", "weighted spills", "executed instructions"};
/// The length of the longest bar on each side of a chart's axis.
constexpr int MaxBarLength = 7;

/// A metric's change from the base. Nothing if it was not measured.
struct Change {
  std::optional<double> Value;
  std::string Text = "not run";
};

Change formatCount(double Count) {
  return {Count, (Count > 0   ? "+"
                  : Count < 0 ? "-"
                              : "") +
                     scaled(std::abs(Count))};
}

Change getCompileTime(const v1::Report &Report, StringRef Target) {
  for (const v1::Comparison &Row : Report.targets())
    if (Row.target() == Target && Row.suite().empty())
      return {Row.change_percent(), signedPercent(Row.change_percent()) + " " +
                                        verdictName(Row.verdict()).str()};
  return {};
}

/// A report lists only the metrics that differ in some function.
v1::QualityChange findQuality(const v1::Report &Report, StringRef Target,
                              StringRef Metric) {
  for (const v1::QualityChange &Row : Report.quality())
    if (Row.target() == Target && Row.metric() == Metric)
      return Row;
  return {};
}

/// A program with equal code on both sides is not executed, and adds nothing.
Change getExecutedInstructions(const v1::Report &Report, StringRef Target) {
  const auto HasTarget = [&](const auto &Row) {
    return Row.target() == Target;
  };
  const v1::ExecutionCoverage &Coverage = Report.execution_coverage();
  if (!Coverage.executed_count() && !Coverage.identical_count())
    return {};
  double Count = 0;
  for (const v1::Comparison &Row :
       make_filter_range(Report.execution(), HasTarget))
    Count += Row.head() - Row.base();
  if (none_of(Coverage.not_executed(), HasTarget))
    return formatCount(Count);
  return any_of(Report.execution(), HasTarget)
             ? Change{Count, formatCount(Count).Text + " (partial)"}
             : Change();
}

std::array<Change, 4> getChanges(const v1::Report &Report, StringRef Target) {
  const Change Time = getCompileTime(Report, Target);
  // With no timed case, no output of the target may have been compared.
  if (!Time.Value && !Report.toolchain().baseline().unoptimized())
    return {};
  const double SizePercent =
      findQuality(Report, Target, "code_bytes").percent_of_all();
  const v1::QualityChange Spills =
      findQuality(Report, Target, "weighted_spills");
  return {Time, Change{SizePercent, signedPercent(SizePercent)},
          formatCount(double(Spills.head()) - double(Spills.base())),
          getExecutedInstructions(Report, Target)};
}

/// A bar to the left of the axis for a decrease, and to the right for an
/// increase.
std::string drawBar(const Change &Metric, double MaxMagnitude) {
  if (!Metric.Value)
    return Metric.Text;
  const int Length =
      MaxMagnitude ? std::lround(*Metric.Value / MaxMagnitude * MaxBarLength)
                   : 0;
  std::string Bar;
  for (int Index = -MaxBarLength; Index <= MaxBarLength; ++Index)
    Bar += Index == 0                                                     ? "│"
           : Index >= std::min(Length, 0) && Index <= std::max(Length, 0) ? "█"
                                                                          : "·";
  return Bar;
}

} // namespace

Summary summarizeSweep(StringRef Flag, ArrayRef<SweepPoint> Points) {
  const v1::Report &First = Points.front().Report;
  Summary Result{.Title = "Sweep of " + Flag.str() + " over " +
                          counted(Points.size(), "value")};
  for (const auto &[Value, Report] : Points)
    if (any_of(Report.diff_groups(), [](const v1::DiffGroup &Group) {
          return describe(Group.kind()).IsFailure;
        }))
      Result.Answer.push_back(
          {"With " + Value + ": " + outputAnswer(Report).Text, Tone::Bad});

  Section Table{.Title = "Changes from the base",
                .Columns = {{"target"}, {"value"}}};
  Section Chart{.Title = "Chart: lower to the left, with one scale for each "
                         "column of a target",
                .Columns = Table.Columns};
  for (const char *Title : MetricTitles) {
    Table.Columns.push_back({Title, /*Numeric=*/true});
    Chart.Columns.push_back({Title});
  }
  Table.Columns.push_back({"run", /*Numeric=*/true});
  for (const std::string &Target : First.toolchain().targets()) {
    std::array<double, 4> MaxMagnitudes = {};
    for (const SweepPoint &Point : Points)
      for (const auto &[Max, Metric] :
           zip(MaxMagnitudes, getChanges(Point.Report, Target)))
        Max = std::max(Max, std::abs(Metric.Value.value_or(0)));
    for (const auto &[Value, Report] : Points) {
      Row &Figures = Table.Rows.emplace_back(Row{{Target, Value}}),
          &Bars = Chart.Rows.emplace_back(Figures);
      for (const auto &[Max, Metric] :
           zip(MaxMagnitudes, getChanges(Report, Target))) {
        Figures.Cells.push_back(Metric.Text);
        Bars.Cells.push_back(drawBar(Metric, Max));
      }
      Figures.Cells.push_back(runNumber(Report.run()).str());
    }
  }
  Result.Sections = {Table, Chart};
  Result.Scope = {
      {"Each value ran " + counted(First.coverage().cases_run(), "case") +
           (First.coverage().sample() ? ", a sample" : "") +
           ". Weighted spills are estimated executions in 100 calls of each "
           "function. `regbench report RUN` gives a value's whole report.",
       Tone::Quiet}};
  return Result;
}

} // namespace regbench::cli
