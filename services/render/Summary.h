// What a report says and in which order, apart from any one format.

#ifndef REGBENCH_SERVICES_RENDER_SUMMARY_H
#define REGBENCH_SERVICES_RENDER_SUMMARY_H

#include "regbench/v1/run_service.pb.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <string>
#include <vector>

namespace regbench::cli {

enum class Tone { Plain, Good, Bad, Warning, Quiet, Strong };

/// No string in a summary is escaped yet: each may hold a user's text.
struct Line {
  std::string Text;
  Tone Mood = Tone::Plain;
};

struct Column {
  std::string Title;
  bool Numeric = false;
};

/// The diff or the pass that a row describes, for formats that have links.
struct RowSubject {
  std::string CaseName;
  std::string Pass, Target, Suite;
};

struct Row {
  std::vector<std::string> Cells;
  Tone Mood = Tone::Plain;
  /// For an item of a list, a second line.
  std::string Detail;
  RowSubject Subject;
};

/// A table, or a list if it has no columns. The rows are ordered so that a
/// format with little room can show just the first few.
struct Section {
  std::string Title;
  std::vector<Column> Columns;
  std::vector<Row> Rows;
  /// Shown however little room there is.
  std::vector<Line> Notes;
  /// Its share of the room, against other sections.
  unsigned Weight = 1;
  /// A screen that has no room for one row of each section may omit it.
  bool IsOptional = false;
};

struct Summary {
  std::string Title;
  std::vector<Line> Answer;
  std::vector<Section> Sections;
  /// What was measured, how, and what was not.
  std::vector<Line> Scope;
  /// Commands to type next.
  std::vector<std::string> Next;
  /// The flags with which a command finds the run.
  std::vector<std::string> LocationFlags;
};

/// Counts come from the report's groups. Files are named from its diffs, which
/// need no texts and need not include those of live-ins. \p Where holds the
/// flags with which another command finds the run.
Summary summarize(const v1::Report &Report,
                  llvm::ArrayRef<std::string> Where = {});

/// Asks for the diffs that summarize needs.
v1::ListDiffsRequest diffsToSummarize();

/// The answer on compile time, in one sentence or two.
Line timeAnswer(const v1::Report &Report);

/// Flagged passes, growth and the totals by target.
std::vector<Section> timeSections(const v1::Report &Report);

/// The answer on the compiler's output.
Line outputAnswer(const v1::Report &Report);

/// Failures, changed files and code quality.
std::vector<Section> outputSections(const v1::Report &Report);

/// The answer on running the generated code. Nothing without that suite.
std::optional<Line> describeExecution(const v1::Report &Report);
/// Executed instructions, code size and the -stats counters.
std::vector<Section> createGeneratedCodeSections(const v1::Report &Report);
Section createProgramTimeSection(const v1::Report &Report);

/// The answer on the changed lines. Nothing if the run has none.
std::optional<Line> describeChangeCoverage(const v1::Report &Report);

/// The changed files that have lines which no case executed.
Section createCoverageSection(const v1::Report &Report);

/// What ran with assertions and the verifier.
std::optional<Line> describeChecks(const v1::Report &Report);

/// The passes that are slower or faster. The two take turns, each with its
/// largest change in cost first.
std::vector<const v1::Comparison *> flaggedPasses(const v1::Report &Report);

Tone toneOf(v1::DiffKind Kind);
Tone toneOf(v1::Verdict Verdict);

/// The first of each queue, then the second of each, and so on.
template <typename T>
std::vector<T> takeTurns(std::vector<std::vector<T>> Queues) {
  std::vector<T> Merged;
  for (size_t Turn = 0; !Queues.empty(); ++Turn) {
    std::erase_if(Queues,
                  [&](const auto &Queue) { return Queue.size() <= Turn; });
    for (std::vector<T> &Queue : Queues)
      Merged.push_back(std::move(Queue[Turn]));
  }
  return Merged;
}

} // namespace regbench::cli

#endif
