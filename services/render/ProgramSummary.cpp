// The part of a summary that has a row for each program.

#include "services/render/Summary.h"
#include "services/render/Words.h"
#include "support/Verdicts.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <map>
#include <set>

using namespace llvm;

namespace regbench::cli {
namespace {

using Comparisons = google::protobuf::RepeatedPtrField<v1::Comparison>;

std::string formatCell(const v1::Comparison &Cost) {
  return signedPercent(Cost.change_percent()) +
         (isFlagged(Cost.verdict())                    ? "*"
          : Cost.verdict() == v1::VERDICT_INCONCLUSIVE ? "?"
                                                       : "");
}

/// A row for each program and config, and a column for each target. The geomean
/// of all comes first, then the largest changes, then each config's geomean.
Section createProgramTable(std::string Title, const Comparisons &Programs,
                           const Comparisons &Geomeans) {
  std::set<StringRef> Targets, Suites;
  for (const v1::Comparison &Cost : Programs) {
    Targets.insert(Cost.target());
    Suites.insert(Cost.suite());
  }
  Section Part{.Title = std::move(Title),
               .Columns = {{"program"}, {"config"}},
               .IsOptional = true};
  for (const StringRef Target : Targets)
    Part.Columns.push_back({Target.str(), true});

  struct RankedRow {
    std::pair<int, double> Rank;
    Row Content;
  };
  std::map<std::tuple<int, std::string, std::string>, RankedRow> Rows;
  const auto AddCell = [&](int Group, const std::string &Name,
                           const v1::Comparison &Cost) {
    auto &[Rank, Content] = Rows[{Group, Name, Cost.config()}];
    if (Content.Cells.empty())
      Content.Cells = {Name, Cost.config().empty() ? "all" : Cost.config()};
    Content.Cells.resize(Part.Columns.size());
    Content.Cells[2 +
                  std::distance(Targets.begin(), Targets.find(Cost.target()))] =
        formatCell(Cost);
    Rank = {Group, std::min(Rank.second, -std::abs(Cost.change_percent()))};
  };
  for (const v1::Comparison &Cost : Programs)
    AddCell(1, (Suites.size() > 1 ? Cost.suite() + "/" : "") + Cost.name(),
            Cost);
  for (const v1::Comparison &Cost : Geomeans) {
    if (Targets.contains(Cost.target()))
      AddCell(Cost.config().empty() ? 0 : 2, "geomean", Cost);
    else if (Cost.config().empty())
      Part.Title += ", geomean " + signedPercent(Cost.change_percent());
  }
  auto Ranked = to_vector(make_second_range(Rows));
  std::ranges::stable_sort(Ranked, {}, &RankedRow::Rank);
  for (RankedRow &Each : Ranked)
    Part.Rows.push_back(std::move(Each.Content));
  return Part;
}

Section createExecutionSection(const v1::Report &Report) {
  Section Part{.Title =
                   "Run time of the generated code, in executed instructions",
               .Columns = {{"verdict"},
                           {"target"},
                           {"program"},
                           {"change", true},
                           {"base", true},
                           {"most changed function"}},
               .Weight = 2,
               .IsOptional = true};
  std::vector<std::vector<Row>> ByVerdict(2);
  std::vector<Row> Unchanged;
  for (const v1::Comparison &Cost : Report.execution()) {
    std::string Function;
    if (!Cost.functions().empty()) {
      const v1::FunctionCost &First = Cost.functions(0);
      Function = (First.head() > First.base() ? "+" : "") +
                 scaled(First.head() - First.base()) + " " + First.function();
    }
    (isFlagged(Cost.verdict()) ? ByVerdict[Cost.verdict() == v1::VERDICT_FASTER]
                               : Unchanged)
        .push_back({{verdictName(Cost.verdict()).str(), Cost.target(),
                     Cost.name() + " " + Cost.config(),
                     signedPercent(Cost.change_percent()), scaled(Cost.base()),
                     Function},
                    toneOf(Cost.verdict())});
  }
  Part.Rows = takeTurns(std::move(ByVerdict));
  append_range(Part.Rows, Unchanged);
  std::vector<std::string> Geomeans;
  for (const v1::Comparison &Cost : Report.program_geomeans().execution())
    if (Cost.config().empty() && !Cost.target().empty())
      Geomeans.push_back(Cost.target() + " " +
                         signedPercent(Cost.change_percent()));
  if (!Geomeans.empty())
    Part.Notes.push_back(
        {"Geomean of the executed programs: " + join(Geomeans, ", ")});
  return Part;
}

Section createStatisticsSection(const v1::Report &Report) {
  Section Part{.Title = "Statistics (-stats) of " +
                        counted(Report.statistics_case_count(), "case"),
               .Columns = {{"counter"},
                           {"target"},
                           {"base", true},
                           {"head", true},
                           {"change", true}},
               .IsOptional = true};
  for (const v1::Statistic &Counter : Report.statistics())
    Part.Rows.push_back(
        {{Counter.name(), Counter.target(), grouped(Counter.base()),
          grouped(Counter.head()),
          Counter.base()
              ? signedPercent(100 *
                              (double(Counter.head()) / Counter.base() - 1))
              : "new"}});
  if (Report.submission().stats() && !Report.statistics_case_count())
    Part.Notes.push_back(
        {"Not gathered: counters need compilers with assertions.",
         Tone::Warning});
  return Part;
}

/// "AMDGPU, SystemZ (reason); ARM (reason: detail)".
std::string describeOmissions(const v1::ExecutionCoverage &Coverage) {
  std::map<v1::SkipReason, std::vector<const v1::ExecutionCoverage::Omission *>>
      ByReason;
  for (const auto &Omission : Coverage.not_executed())
    ByReason[Omission.skip_reason()].push_back(&Omission);
  std::vector<std::string> Parts;
  for (const auto &Omissions : make_second_range(ByReason)) {
    const auto &First = *Omissions.front();
    std::vector<std::string> Targets;
    for (const auto *Omission : Omissions)
      Targets.push_back(Omission->not_applicable() || Omission->target().empty()
                            ? Omission->target()
                            : grouped(Omission->count()) + " on " +
                                  Omission->target());
    Parts.push_back(
        join(Targets, ", ") + " (" + First.reason() +
        (First.detail().empty() ? "" : ": " + First.detail().substr(0, 100)) +
        ")");
  }
  return join(Parts, "; ");
}

} // namespace

std::optional<Line> describeExecution(const v1::Report &Report) {
  if (!Report.has_execution_coverage())
    return std::nullopt;
  const v1::ExecutionCoverage &Coverage = Report.execution_coverage();
  Tone Mood = hasUnexecutedPrograms(Report) ? Tone::Warning : Tone::Plain;
  std::vector<std::string> Parts;
  if (Coverage.executed_count())
    Parts.push_back((Coverage.miscompiled_count()
                         ? grouped(Coverage.miscompiled_count())
                         : "none") +
                    " miscompiled of " +
                    counted(Coverage.executed_count(), "program") + " run");
  for (const v1::Verdict Verdict : {v1::VERDICT_SLOWER, v1::VERDICT_FASTER})
    if (const size_t Count = std::ranges::count(Report.execution(), Verdict,
                                                &v1::Comparison::verdict))
      Parts.push_back(grouped(Count) + " " + verdictName(Verdict).str());
  if (Coverage.identical_count())
    Parts.push_back(counted(Coverage.identical_count(), "program") +
                    " with equal code");
  if (Coverage.pending_count())
    Parts.push_back(counted(Coverage.pending_count(), "program") +
                    " still to come");
  if (Parts.empty())
    Parts.emplace_back("no program was run");
  std::string Text = "Generated code: " + join(Parts, "; ") + ".";
  if (!Coverage.not_executed().empty())
    Text += " Not executed: " + describeOmissions(Coverage) + ".";
  return Line{Text, Coverage.miscompiled_count() ? Tone::Bad : Mood};
}

std::vector<Section> createGeneratedCodeSections(const v1::Report &Report) {
  std::vector<Section> Sections = {createExecutionSection(Report)};
  if (any_of(Report.program_sizes(), [](const v1::Comparison &Size) {
        return Size.base() != Size.head();
      }))
    Sections.push_back(
        createProgramTable("Code size by program", Report.program_sizes(),
                           Report.program_geomeans().code_size()));
  Sections.push_back(createStatisticsSection(Report));
  return Sections;
}

Section createProgramTimeSection(const v1::Report &Report) {
  Section Part =
      createProgramTable("Compile time by program", Report.programs(),
                         Report.program_geomeans().compile_time());
  std::vector<std::string> Notes;
  if (any_of(Report.programs(), [](const v1::Comparison &Cost) {
        return Cost.verdict() != v1::VERDICT_UNCHANGED;
      }))
    Notes.emplace_back("* is beyond its margin, and ? is inconclusive.");
  if (!Report.program_sizes().empty() &&
      all_of(Report.program_sizes(), [](const v1::Comparison &Size) {
        return Size.base() == Size.head();
      }))
    Notes.emplace_back("Code size is equal in each program.");
  if (!Notes.empty())
    Part.Notes.push_back({join(Notes, " "), Tone::Quiet});
  return Part;
}

} // namespace regbench::cli
