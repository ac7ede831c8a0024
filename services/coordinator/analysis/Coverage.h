// What was and was not measured.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_COVERAGE_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_COVERAGE_H

#include "services/coordinator/analysis/CostTable.h"

namespace regbench::analysis {

class CoverageLog {
public:
  explicit CoverageLog(const CostTable &Table)
      : Table(Table), Entries(Table.cases().cases_size()) {}

  void add(const v1::CaseResult &Result);

  /// Everything but `sample`.
  v1::Coverage summarize() const;

private:
  struct Entry {
    bool Answered = false;
    bool Reused = false;
    bool Unaffected = false;
    bool VariesOnBase = false;
    bool VariesOnHead = false;
    bool Checked = false;
    bool CheckFailsOnBase = false;
    v1::SkipReason NotRunReason = v1::SKIP_REASON_UNSPECIFIED;
    v1::SkipReason UntimedReason = v1::SKIP_REASON_UNSPECIFIED;
  };

  const CostTable &Table;
  std::vector<Entry> Entries;
};

} // namespace regbench::analysis

#endif
