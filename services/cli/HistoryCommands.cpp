// The history of main: its steps, one series, or all of it for LNT.

#include "services/cli/Console.h"
#include "services/cli/Session.h"
#include "services/render/Terminal.h"
#include "services/render/Words.h"
#include "support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <google/protobuf/util/time_util.h>

using namespace llvm;

namespace regbench::cli {
namespace {

constexpr size_t MostSteps = 100;

/// The cells that a step and a point both have, with \p More among them.
template <typename T> Row rowOf(const T &Change, ArrayRef<std::string> More) {
  const v1::Span &Span = Change.span();
  Row Entry{{verdictName(Change.verdict()).str(),
             signedPercent(Change.change_percent())},
            toneOf(Change.verdict())};
  append_range(Entry.Cells, More);
  append_values(Entry.Cells, runNumber(Span.run()).str(),
                Span.commit().substr(0, 12),
                Span.commits() > 1
                    ? "(the last of " + counted(Span.commits(), "commit") + ")"
                    : Span.subject());
  return Entry;
}

Error showTable(ArrayRef<Column> More, ArrayRef<Row> Rows, StringRef IfEmpty) {
  if (Rows.empty()) {
    tell(IfEmpty);
    return Error::success();
  }
  std::vector<Column> Columns = {{"verdict"}, {"change", true}};
  append_range(Columns, More);
  append_values(Columns, Column{"run"}, Column{"commit"}, Column{"subject"});
  TerminalWriter Out(outputHasColor());
  Out.table(Columns, Rows);
  return writeOutput(Out.text());
}

Error showSteps(Client &Api) {
  ASSIGN_OR_RETURN(const auto Steps, Api.steps(MostSteps));
  std::vector<Row> Rows;
  for (const v1::Step &Step : Steps)
    Rows.push_back(rowOf(
        Step, {Step.target(),
               Step.pass() +
                   (Step.suite().empty() ? "" : " (" + Step.suite() + ")")}));
  return showTable({{"target"}, {"pass"}}, Rows, "no pass has changed on main");
}

Error showSeries(Client &Api, const HistoryOptions &Options) {
  ASSIGN_OR_RETURN(const auto Points,
                   Api.history(Options.Target, Options.Pass));
  std::vector<Row> Rows;
  for (const v1::HistoryPoint &Point : Points)
    Rows.push_back(
        rowOf(Point, {signedPercent(100 * (Point.relative_cost() - 1))}));
  return showTable({{"since start", true}}, Rows,
                   "there is no such series; spell the pass as reports do");
}

/// One report for each span, with a test for each series of the newest run.
Error exportToLnt(Client &Api, const Path &Folder) {
  ASSIGN_OR_RETURN(const auto Totals, Api.history("", ""));
  if (Totals.empty())
    return inputError(
        "there is no history yet; push to main and wait for its run");
  ASSIGN_OR_RETURN(v1::Report Newest,
                   Api.report(Totals.rbegin()->span().run()));
  Repeated<v1::Comparison> Series = Newest.targets();
  Series.MergeFrom(Newest.passes());

  // Costs by position, scaled so that each series ends at its latest count.
  std::map<uint64_t, std::vector<std::pair<const v1::Comparison *, double>>>
      Costs;
  for (const v1::Comparison &Each : Series) {
    if (!Each.suite().empty())
      continue;
    ASSIGN_OR_RETURN(const auto Points,
                     Api.history(Each.target(), Each.name()));
    for (const v1::HistoryPoint &Point : Points)
      Costs[Point.span().position()].emplace_back(
          &Each, Each.head() * Point.relative_cost() /
                     Points.rbegin()->relative_cost());
  }

  for (const v1::HistoryPoint &Point : Totals) {
    const v1::Span &Span = Point.span();
    json::Array Tests;
    for (const auto &[Each, Cost] : Costs[Span.position()])
      Tests.push_back(json::Object{
          {"name", Each->target() + "/" +
                       (Each->name().empty() ? "total" : Each->name())},
          {"compile_time", Cost / 1e9}});
    std::string Time =
        google::protobuf::util::TimeUtil::ToString(Span.commit_time());
    Time.pop_back();
    const json::Value Report = json::Object{
        {"format_version", "2"},
        {"machine", json::Object{{"name", "regbench"}}},
        {"run", json::Object{{"start_time", Time},
                             {"end_time", Time},
                             {"llvm_project_revision", utostr(Span.position())},
                             {"commit", Span.commit()}}},
        {"tests", std::move(Tests)}};
    RETURN_IF_ERROR(writeFile(Folder / (utostr(Span.position()) + ".json"),
                              formatv("{0:1}\n", Report).str()));
  }
  tell("wrote " + counted(Totals.size(), "report") + " to " + Folder.string());
  return Error::success();
}

} // namespace

Error showHistory(const Place &Where, const HistoryOptions &Options) {
  return withSession({.Where = Where}, [&](Session &Open) {
    if (!Options.Lnt.empty())
      return exportToLnt(Open.client(), Options.Lnt);
    return Options.Target.empty() ? showSteps(Open.client())
                                  : showSeries(Open.client(), Options);
  });
}

} // namespace regbench::cli
