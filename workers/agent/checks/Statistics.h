// Gathers LLVM's -stats counters from the compilers that have assertions.

#ifndef REGBENCH_WORKERS_AGENT_CHECKS_STATISTICS_H
#define REGBENCH_WORKERS_AGENT_CHECKS_STATISTICS_H

#include "workers/agent/checks/Checks.h"

namespace regbench {

/// The counters of one batch. One result of each target carries their sums, as
/// hundreds of names for each case would outweigh all else in the batch.
class StatisticSums {
public:
  /// Runs both sides if the code differs, if the branch edits a counter and the
  /// case is in the sample, or if the submission requests it. \p Result has to
  /// stay at its address.
  llvm::Error gather(const CheckInput &Input, v1::CaseResult &Result);

  void addToResults() const;

private:
  struct TargetSums {
    std::map<std::string, PerSide<uint64_t>> Counters;
    v1::CaseResult *Carrier = nullptr;
  };
  std::map<std::string, TargetSums> Targets;
};

} // namespace regbench

#endif
