// What both the analysis and the reports ask of a verdict.

#ifndef REGBENCH_SUPPORT_VERDICTS_H
#define REGBENCH_SUPPORT_VERDICTS_H

#include "regbench/v1/report.pb.h"

#include <algorithm>

namespace regbench {

inline bool isFlagged(v1::Verdict Verdict) {
  return Verdict == v1::VERDICT_SLOWER || Verdict == v1::VERDICT_FASTER;
}

/// Whether every case that ran fails on both sides, so that nothing was
/// compared.
inline bool hasNoOutput(const v1::Report &Report) {
  uint32_t FailingCount = 0;
  for (const v1::ReasonCount &Count : Report.coverage().untimed())
    if (Count.skip_reason() == v1::SKIP_REASON_FAILS_ON_BOTH_SIDES)
      FailingCount += Count.cases();
  return FailingCount == Report.coverage().cases_run() &&
         Report.diff_groups().empty();
}

/// Whether a program whose code may differ was not executed, on a target that
/// can be.
inline bool hasUnexecutedPrograms(const v1::Report &Report) {
  return !std::ranges::all_of(Report.execution_coverage().not_executed(),
                              &v1::ExecutionCoverage::Omission::not_applicable);
}

/// Whether \p Metric, a field of CodeQuality, is weighted by block frequency.
/// Those are measured only where code differs, and have no `percent_of_all`.
inline bool isWeighted(std::string_view Metric) {
  return Metric.starts_with("weighted_");
}

} // namespace regbench

#endif
