// Decides which programs have to be executed, and sums up what they did.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_EXECUTION_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_EXECUTION_H

#include "services/coordinator/analysis/Programs.h"

#include <optional>
#include <set>

namespace regbench::analysis {

class ExecutionLog {
public:
  /// \p List has to outlive the log.
  explicit ExecutionLog(const v1::CaseList &List);

  void add(const v1::CaseResult &Result);

  /// The cases that execute a program and have no result yet. Without
  /// \p ExecutesAll, only those whose code is not known to be equal.
  std::vector<uint32_t> findDueCases(bool ExecutesAll) const;

  /// Fills in `execution` and `execution_coverage`. \p Report has its
  /// submission.
  void summarize(v1::Report &Report) const;

private:
  struct Program {
    uint32_t CaseIndex = 0;
    /// The cases of its files that have no result yet.
    std::set<uint32_t> PendingUnits;
    bool MayDiffer = false;
    std::optional<v1::CaseResult> Result;
  };

  /// Null if \p Case belongs to no program that can be executed.
  Program *findProgram(const v1::Case &Case);

  const v1::CaseList &List;
  std::map<ProgramKey, Program> Programs;
};

} // namespace regbench::analysis

#endif
