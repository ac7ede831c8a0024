// Tells whether a candidate module still shows a finding, for the same cause.

#ifndef REGBENCH_WORKERS_AGENT_REDUCE_INTERESTINGNESS_H
#define REGBENCH_WORKERS_AGENT_REDUCE_INTERESTINGNESS_H

#include "regbench/v1/task.pb.h"
#include "workers/agent/reduce/TestFile.h"

namespace regbench {

class InterestingnessTest {
public:
  /// May add arguments to \p Case, which has to outlive the test. An InputError
  /// means that the goal of \p Task cannot be reduced or does not reproduce.
  static llvm::Expected<std::unique_ptr<InterestingnessTest>>
  create(CaseExecutor &Executor, v1::Side Version, StandaloneCase &Case,
         const v1::ReduceTask &Task);
  virtual ~InterestingnessTest() = default;

  /// What the sides did with \p Module. Nothing unless it shows the finding.
  llvm::Expected<std::optional<PerSide<Outcome>>>
  evaluate(llvm::StringRef Module);

  /// One line, such as "a crash in Machine code sinking: Segmentation fault".
  std::string Goal;
  /// The functions of the input that may show the finding alone, best first.
  std::vector<std::string> Suspects;
  /// The compilers that show it.
  BuildConfig Config = BuildConfig::Timed;
  /// Whether the finding is a difference between the standard outputs.
  bool ComparesOutputs = false;

protected:
  InterestingnessTest(CaseExecutor &Executor, v1::Side Version,
                      StandaloneCase &Case)
      : Executor(Executor), Version(Version), Case(Case) {}

  /// Sets the public fields, with the case's whole module as the candidate.
  virtual llvm::Error initialize(const v1::ReduceTask &Task) = 0;
  /// Runs the current candidate, and sets \p Outcomes if it shows the finding.
  virtual llvm::Expected<bool> showsFinding(PerSide<Outcome> &Outcomes) = 0;

  /// Runs the current candidate. Unset arguments of \p Request are the case's.
  llvm::Expected<Execution> runCandidate(ExecutionRequest Request);

  /// Runs the current candidate on both sides, and limits the head by the
  /// base's cost. Nothing unless both succeed.
  llvm::Expected<std::optional<PerSide<Execution>>> runBothSides();

  CaseExecutor &Executor;
  const v1::Side Version;
  StandaloneCase &Case;
  Limits Limit;
};

} // namespace regbench

#endif
