#include "services/coordinator/analysis/ChangeCoverage.h"

#include "llvm/ADT/STLExtras.h"

namespace regbench::analysis {

ChangeCoverageLog::ChangeCoverageLog(const v1::Plan &Plan) : Plan(Plan) {
  for (const v1::ChangedFile &File : Plan.changes().files())
    CaseCounts.resize(CaseCounts.size() + File.lines_size());
}

void ChangeCoverageLog::add(const v1::ResultBatch &Batch) {
  for (const v1::CaseResult &Result : Batch.results()) {
    const std::string &Bits = Result.executed_lines();
    bool Executes = false;
    for (size_t I = 0; I < std::min(CaseCounts.size(), Bits.size() * 8); ++I)
      if (Bits[I / 8] >> I % 8 & 1) {
        ++CaseCounts[I];
        Executes = true;
      }
    ExecutingCount += Executes;
    TimedExecutingCount += Executes && !Result.samples().empty();
    for (const uint32_t Row : Result.changed_rows())
      ExecutingPasses.emplace(
          Plan.case_list().cases(Result.case_index()).target(),
          Batch.row_names(Row));
  }
}

/// Whether code has changed that no timed case has run, and no other code.
static bool isUnmeasured(const v1::Report &Report, bool AnyTimedCaseExecutes) {
  const v1::Submission &Submission = Report.submission();
  const v1::ChangeCoverage &Changes = Report.change_coverage();
  if (AnyTimedCaseExecutes || !Changes.unavailable_reason().empty() ||
      !llvm::equal(Submission.base_args(), Submission.head_args()))
    return false;
  const auto IsRunOnlyByCases = [](const v1::ChangedLine &Line) {
    return !Line.at_start_up();
  };
  return llvm::any_of(Changes.files(), [&](const v1::ChangedFile &File) {
    return File.role() == v1::FILE_ROLE_NOT_IN_LLC ||
           llvm::any_of(File.lines(), IsRunOnlyByCases);
  });
}

void ChangeCoverageLog::summarize(v1::Report &Report) const {
  if (!Plan.has_changes())
    return;
  v1::ChangeCoverage &Changes = *Report.mutable_change_coverage() =
      Plan.changes();
  Changes.set_case_count(ExecutingCount);
  auto CaseCount = CaseCounts.begin();
  for (v1::ChangedFile &File : *Changes.mutable_files()) {
    for (v1::ChangedLine &Line : *File.mutable_lines()) {
      Line.set_case_count(*CaseCount++);
      if (Line.case_count() || Line.at_start_up())
        File.set_executed_line_count(File.executed_line_count() + 1);
      else
        File.add_unexecuted_lines(Line.line());
    }
    File.set_changed_line_count(File.executed_line_count() +
                                File.unexecuted_lines_size());
  }
  for (v1::Comparison &Pass : *Report.mutable_passes())
    Pass.set_executes_change(
        ExecutingPasses.contains({Pass.target(), Pass.name()}));

  if (isUnmeasured(Report, TimedExecutingCount))
    for (v1::Comparison *Total :
         {Report.mutable_total(), Report.mutable_geomean()})
      if (Total->verdict() == v1::VERDICT_UNCHANGED) {
        Total->set_verdict(v1::VERDICT_INCONCLUSIVE);

        Total->set_reason(ExecutingCount ? "no timed case executed the change"
                                         : "no case executed the change");
      }
}

} // namespace regbench::analysis
