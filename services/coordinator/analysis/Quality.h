// Sums up the changes in code quality, by target.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_QUALITY_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_QUALITY_H

#include "regbench/v1/measurement.pb.h"
#include "services/coordinator/analysis/DiffSummary.h"

namespace regbench::analysis {

class QualitySums {
public:
  /// Adds a case's functions, changed or not, to those of its target.
  void add(const std::string &Target, const v1::CaseResult &Result);

  /// Adds an entry to the report for each target and metric that some function
  /// differs in.
  void summarize(const DiffsByCase &Diffs, v1::Report &Report) const;

private:
  /// The base's sums over all functions.
  std::map<std::string, v1::CodeQuality> Sums;
};

} // namespace regbench::analysis

#endif
