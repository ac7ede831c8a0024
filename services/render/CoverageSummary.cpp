// The part of a summary that says how much of the change was exercised.

#include "services/render/Summary.h"
#include "services/render/Words.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench::cli {

/// "3-5, 9" for the lines 3, 4, 5 and 9.
static std::string formatLineRanges(ArrayRef<uint32_t> Lines) {
  std::vector<std::string> Ranges;
  for (size_t First = 0, End = 0; First < Lines.size(); First = End) {
    for (End = First + 1;
         End < Lines.size() && Lines[End] == Lines[End - 1] + 1;)
      ++End;
    Ranges.push_back(utostr(Lines[First]) +
                     (End - First > 1 ? "-" + utostr(Lines[End - 1]) : ""));
  }
  return join(Ranges, ", ");
}

std::optional<Line> describeChangeCoverage(const v1::Report &Report) {
  const v1::ChangeCoverage &Changes = Report.change_coverage();
  if (!Changes.unavailable_reason().empty())
    return Line{"Changed lines: not traced, as " +
                    Changes.unavailable_reason() + ".",
                Tone::Warning};
  uint64_t LineCount = 0, ExecutedCount = 0, OutsideCount = 0;
  for (const v1::ChangedFile &File : Changes.files()) {
    OutsideCount += File.role() == v1::FILE_ROLE_NOT_IN_LLC;
    LineCount += File.lines_size();
    ExecutedCount += File.executed_line_count();
  }
  std::vector<std::string> Parts;
  if (LineCount)
    Parts.push_back(
        grouped(ExecutedCount) + " of " + grouped(LineCount) + " executed" +
        (Changes.case_count() ? ", by " + counted(Changes.case_count(), "case")
                              : ""));
  if (OutsideCount)
    Parts.push_back(counted(OutsideCount, "changed file") +
                    " not in the measured llc");
  if (Parts.empty())
    return std::nullopt;
  return Line{"Changed lines: " + join(Parts, "; ") + ".",
              ExecutedCount < LineCount || OutsideCount ? Tone::Warning
                                                        : Tone::Plain};
}

Section createCoverageSection(const v1::Report &Report) {
  Section Part{.Title = "Not executed",
               .Columns = {{"file"}, {"changed lines"}}};
  for (const v1::ChangedFile &File : Report.change_coverage().files())
    if (!File.unexecuted_lines().empty())
      Part.Rows.push_back({{File.path(), File.role() == v1::FILE_ROLE_NOT_IN_LLC
                                             ? "all: not in the measured llc"
                                             : formatLineRanges(to_vector(
                                                   File.unexecuted_lines()))},
                           Tone::Warning});
  return Part;
}

std::optional<Line> describeChecks(const v1::Report &Report) {
  const v1::Coverage &Coverage = Report.coverage();
  const v1::ToolchainInfo &Toolchain = Report.toolchain();
  std::vector<std::string> Checks;
  if (!Report.submission().no_verify())
    Checks.emplace_back("the machine verifier");
  if (Toolchain.assertion_units())
    Checks.push_back("assertions in " + grouped(Toolchain.assertion_units()) +
                     " of " + counted(Toolchain.total_units(), "source file"));
  if (!Coverage.cases_checked() || Checks.empty())
    return std::nullopt;
  std::string Text = "Checked " + counted(Coverage.cases_checked(), "case") +
                     " with " + join(Checks, " and ");
  if (Coverage.cases_failing_check_on_base())
    Text += "; " + grouped(Coverage.cases_failing_check_on_base()) +
            " inconclusive (the base fails too, or over a limit)";
  return Line{Text + ".", Tone::Quiet};
}

} // namespace regbench::cli
