// From what is known about one change to its margin and verdict.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_VERDICTS_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_VERDICTS_H

#include "regbench/v1/report.pb.h"
#include "services/coordinator/analysis/Thresholds.h"
#include "support/Verdicts.h"

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace regbench::analysis {

/// One cost over one set of cases. Everything is in the cost's own unit.
struct Evidence {
  double Base = 0;
  /// What percentages are relative to: the base, or the head where that is 0.
  double Scale = 0;
  /// The base's total over the same cases.
  double Total = 0;
  /// The change under each layout.
  std::vector<double> Changes;
  /// The variance assumed for the noise that is independent between cases.
  double CaseVariance = 0;
  /// The part of the change that is put down to start-up.
  double StartUp = 0;
  /// The error that all of `Changes` share when they come from a sample, and
  /// its degrees of freedom.
  double SamplingVariance = 0;
  size_t SamplingFreedom = 0;
  /// How much of the change lies in cases that could not be repeated.
  double Unconfirmed = 0;
};

struct Judgement {
  double Change = 0;
  double Margin = 0;
  v1::Verdict Verdict = v1::VERDICT_INCONCLUSIVE;
  /// Why it is inconclusive.
  llvm::StringRef Reason;
  /// Whether more layouts could alter the verdict.
  bool Open = false;
};

/// \p Comparisons is how many share the run's false-alarm rate.
Judgement judge(const Evidence &Known, const Limits &Rules, bool Unpinned,
                size_t Comparisons);

/// Orders a report's entries: flagged, then inconclusive, then unchanged.
inline int urgencyRank(v1::Verdict Verdict) {
  return isFlagged(Verdict) ? 0 : Verdict == v1::VERDICT_INCONCLUSIVE ? 1 : 2;
}

} // namespace regbench::analysis

#endif
