// Runs one case with any of a session's compilers.

#ifndef REGBENCH_WORKERS_AGENT_CASEEXECUTOR_H
#define REGBENCH_WORKERS_AGENT_CASEEXECUTOR_H

#include "workers/agent/Bench.h"

namespace regbench {

struct ExecutionRequest {
  v1::Side Side = v1::SIDE_BASE;
  BuildConfig Config = BuildConfig::Timed;
  /// The side whose version of the test is the input.
  v1::Side InputVersion = v1::SIDE_BASE;
  unsigned Layout = 0;
  bool Native = false;
  /// See Invocation.
  bool SkipsRedundantVerification = false;
  /// If set, an earlier run of the timed base may answer, with only its outcome
  /// and CPU time.
  bool AcceptsCachedRun = false;
  llvm::StringRef ProfiledRow;
  Limits Limit;
  /// If set, these replace the arguments of the test and of the submission.
  std::optional<std::vector<std::string>> Args;
  /// If set, it replaces the standard input of the test.
  std::optional<std::string> StdinFile;
};

/// The limits of a run whose base took \p CpuTime and \p PeakBytes.
Limits computeLimits(std::chrono::microseconds CpuTime, uint64_t PeakBytes);

/// \p Limit for a run that verifies or prints after each pass.
Limits relaxLimits(const Limits &Limit);

/// Only one executor at a time may use a bench.
class CaseExecutor {
public:
  CaseExecutor(Bench &Workbench, const v1::Case &Case, std::stop_token Stop)
      : Workbench(Workbench), Case(Case), Stop(std::move(Stop)) {}

  const v1::Case &getCase() const { return Case; }
  Session &getSession() const { return Workbench.session(); }
  /// The working directory of llc.
  const Path &getDirectory() const { return Workbench.folder(); }

  /// The version of the test that both sides normally read.
  v1::Side getCommonVersion() const {
    return Case.head_only() ? v1::SIDE_HEAD : v1::SIDE_BASE;
  }

  /// An InputError means that the commands which prepare the input fail.
  llvm::Expected<const StagedCase *> stageInput(v1::Side Version);

  /// \p Version has been staged before.
  std::vector<std::string> getArguments(v1::Side Side, v1::Side Version) const;

  llvm::Expected<Execution> executeCase(const ExecutionRequest &Request);

  /// Runs the timed head on the common version. If it rejects that, although
  /// \p BaseSucceeded, but accepts its own version, it sets \p Version to the
  /// head and gives that run.
  llvm::Expected<Execution> executeHead(bool BaseSucceeded, const Limits &Limit,
                                        v1::Side &Version);

  /// Feeds \p Result to the rest of the RUN line in \p Version of the test.
  llvm::Expected<v1::TestCheck> runTestCommands(v1::Side Version,
                                                const Outcome &Result);

private:
  llvm::Expected<Execution> runCompiler(const ExecutionRequest &Request);

  Bench &Workbench;
  const v1::Case &Case;
  const std::stop_token Stop;
  PerSide<StagedCase> Staged;
  /// The version whose files are in the bench's directory.
  v1::Side StagedVersion = v1::SIDE_UNSPECIFIED;
};

} // namespace regbench

#endif
