// Sums up compile time and code size for each program, config and target.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_PROGRAMS_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_PROGRAMS_H

#include "regbench/v1/report.pb.h"
#include "services/coordinator/analysis/CostTable.h"
#include "services/coordinator/analysis/Thresholds.h"

namespace regbench::analysis {

struct ProgramKey {
  std::string Program;
  std::string Config;
  std::string Target;
  std::string Suite;

  auto operator<=>(const ProgramKey &) const = default;
};

ProgramKey getProgramKey(const v1::Case &Case);

/// A row with no margin and no verdict.
v1::Comparison compareExactly(const ProgramKey &Key, Cost Value);

class ProgramLog {
public:
  explicit ProgramLog(const CostTable &Table) : Table(Table) {}

  void add(const v1::CaseResult &Result);

  /// Fills in `programs` and `program_sizes`.
  void summarize(const Thresholds &Rules, v1::Report &Report) const;

private:
  const CostTable &Table;
  std::map<ProgramKey, Cost> Sizes;
};

/// Computes `program_geomeans` from the rows that \p Report has.
void updateProgramGeomeans(v1::Report &Report);

} // namespace regbench::analysis

#endif
