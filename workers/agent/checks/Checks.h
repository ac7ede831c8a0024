// The checks on a case's output and on the head's behaviour. Each records its
// finding in the case's result, where the most serious one stands.

#ifndef REGBENCH_WORKERS_AGENT_CHECKS_CHECKS_H
#define REGBENCH_WORKERS_AGENT_CHECKS_CHECKS_H

#include "workers/agent/CaseExecutor.h"

namespace regbench {

/// What the timed compilers did with a case under layout 0.
struct CheckInput {
  CaseExecutor &Executor;
  /// Null for a test that the branch adds.
  const Outcome *Base;
  const Outcome &Head;
  /// The version of the test that the head read.
  v1::Side HeadVersion;
  Limits Limit;

  bool succeedsOnCommonInput() const {
    return Base && Base->succeeded() && Head.succeeded() &&
           HeadVersion == v1::SIDE_BASE;
  }
};

/// Reruns a case for triage, with the compilers of one BuildConfig.
class ConfigRerunner final : public Rerunner {
public:
  ConfigRerunner(CaseExecutor &Executor, BuildConfig Config,
                 v1::Side HeadVersion, const Limits &Limit)
      : Executor(Executor), Config(Config), HeadVersion(HeadVersion),
        Limit(Limit) {}

  std::vector<std::string> arguments(v1::Side Side) const override;
  llvm::Expected<Outcome> run(v1::Side Side, llvm::ArrayRef<std::string> Args,
                              unsigned Layout) override;

private:
  v1::Side getVersion(v1::Side Side) const {
    return Side == v1::SIDE_HEAD ? HeadVersion : Executor.getCommonVersion();
  }

  CaseExecutor &Executor;
  const BuildConfig Config;
  const v1::Side HeadVersion;
  const Limits Limit;
};

/// Whether a finding of \p Kind replaces the one that \p Result has.
bool isMoreSerious(v1::DiffKind Kind, const v1::CaseResult &Result);

/// Compares and classifies the outputs. A test that needs assertions to run at
/// all is compared on the checked compilers.
llvm::Error checkOutput(const CheckInput &Input, v1::CaseResult &Result);

/// Runs the head's version of the test through its whole RUN line, if the
/// branch adds or edits it, or if the case has a finding.
llvm::Error checkLitTest(const CheckInput &Input, v1::CaseResult &Result);

/// Runs the head with assertions and the machine verifier, and records the
/// changed lines that it executes. The base runs only to clear a failure.
/// Results without a finding are added to \p New, for Session::CheckStore.
llvm::Error checkInvariants(const CheckInput &Input, RowNumbers &Numbers,
                            MeasurementStore::Entries &New,
                            v1::CaseResult &Result);

/// Finds functions whose code depends on the input's debug information in the
/// head and not in the base. \p New is as for checkInvariants.
llvm::Error checkDebugVariance(const CheckInput &Input, RowNumbers &Numbers,
                               MeasurementStore::Entries &New,
                               v1::CaseResult &Result);

} // namespace regbench

#endif
