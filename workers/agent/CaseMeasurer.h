// Measures one case on both sides with as few runs as will do, and runs the
// checks on it.

#ifndef REGBENCH_WORKERS_AGENT_CASEMEASURER_H
#define REGBENCH_WORKERS_AGENT_CASEMEASURER_H

#include "workers/agent/checks/Statistics.h"

namespace regbench {

/// What the cases of one batch share.
struct BatchRecords {
  RowNumbers Numbers;
  /// For each side's store, and for the store of checks.
  PerSide<MeasurementStore::Entries> New;
  MeasurementStore::Entries NewChecks;
  StatisticSums Statistics;
};

/// Names a case under a layout in a side's store.
std::string getMeasurementKey(const v1::Case &Case, unsigned Layout);

class CaseMeasurer {
public:
  using Pair = PerSide<Measurement>;

  /// Fills in all of \p Result but the samples.
  CaseMeasurer(Bench &Workbench, const v1::Case &Case, v1::CaseResult &Result,
               BatchRecords &Batch, const std::stop_token &Stop)
      : Workbench(Workbench), S(Workbench.session()), Case(Case),
        Result(Result), Batch(Batch), Stop(Stop),
        Executor(Workbench, Case, Stop) {}

  /// One pair for each layout, or none if the case is not timed.
  llvm::Expected<std::vector<Pair>> measure(llvm::ArrayRef<uint32_t> Layouts);

private:
  struct Trial;

  std::optional<Measurement> stored(v1::Side Side, unsigned Layout) const;
  void keep(v1::Side Side, unsigned Layout, const Execution &Run,
            const Measurement &Measured);

  llvm::Expected<bool> stage();
  /// \p HasKnownOutput means that these outcomes have been compared before.
  llvm::Error runChecks(const Outcome *Base, const Outcome &Head,
                        v1::Side HeadVersion, bool HasKnownOutput);
  llvm::Error runAddedTest();
  llvm::Error checkReach(const Measurement &Base);
  bool recallQuality(const Pair &Sides);
  llvm::Error runBase(Trial &Both);
  llvm::Expected<Trial> runSides(const std::optional<Measurement> &KnownBase);
  llvm::Error conclude(Trial &Both);
  llvm::Expected<Pair> measureAndTriage();
  llvm::Expected<Pair> measureAgain(unsigned Layout);

  Bench &Workbench;
  Session &S;
  const v1::Case &Case;
  v1::CaseResult &Result;
  BatchRecords &Batch;
  const std::stop_token &Stop;
  CaseExecutor Executor;
  /// In proportion to the base's cost, once that is known.
  Limits Limit;
};

} // namespace regbench

#endif
