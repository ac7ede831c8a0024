// The commands of the regbench program, and the options of each.

#ifndef REGBENCH_SERVICES_CLI_COMMANDS_H
#define REGBENCH_SERVICES_CLI_COMMANDS_H

#include "services/cli/ExitCode.h"
#include "services/cli/RowFilter.h"
#include "services/cli/submission/SubmissionOptions.h"
#include "services/coordinator/Coordinator.h"
#include "workers/agent/Worker.h"
#include "workers/suites/Packing.h"

#include "llvm/Support/Error.h"

namespace regbench::cli {

/// Where runs are kept: with a coordinator, or else in a state folder.
struct Place {
  std::string Coordinator;
  /// Empty for the default folder.
  std::string State;
  /// Files with the token, and with the authorities that vouch for the
  /// coordinator. Either may be empty.
  std::string TokenFile;
  std::string TlsAuthority;
};

enum class Format { Text, Markdown, Html, Json };

struct ReportOptions {
  Format As = Format::Text;
  /// Empty for standard output.
  std::string Output;
  std::vector<std::string> FailOn;
  RowFilter Rows;
  /// For text: every row, however many screens that takes.
  bool Full = false;
};

struct RunOptions {
  Place Where;
  SubmissionOptions Submission;
  ReportOptions Report;
  /// For a local run: its worker's tasks at once, and where it serves /metrics.
  unsigned Jobs = 1;
  std::string Metrics;
  uint64_t MaxCacheBytes = DefaultCacheBytes;
  /// For a submission: whether to wait for the report.
  bool Wait = false;
  /// For a submission: one run for each commit, against its parent.
  bool EachCommit = false;
  /// FLAG=V1,V2,... for one run with each value on the head. Empty for one run.
  std::string Sweep;
};

/// Names a run as "7", "runs/7" or "latest". Empty means the latest.
struct RunAddress {
  Place Where;
  std::string Run;
};

/// Whether \p Text has the form "7", "runs/7" or "latest".
bool namesRun(llvm::StringRef Text);

struct DiffOptions {
  std::vector<std::string> Kinds;
  std::vector<std::string> Targets;
  std::string Path;
  bool All = false;
  bool List = false;
  bool FirstPass = false;
  bool FailingTests = false;
};

struct ExplainOptions {
  std::string Pass;
  std::string Target;
  std::string Case;
  /// "text", "collapsed" or "json". Empty to go by the extension of Output.
  std::string Format;
  /// Empty for standard output.
  std::string Output;
};

struct ReduceOptions {
  std::string Case;
  std::string OutputDirectory;
  /// At most one of the two is set.
  std::string SlowerPass, FirstPass;
  unsigned BudgetSeconds = 300;
};

struct CountOptions {
  /// NAME=VALUE entries, the compiler, and its arguments.
  std::vector<std::string> Command;
  std::string StdinFile;
  /// Empty for every pass.
  std::string Pass;
};

using CommandOutcome = llvm::Expected<ExitCode>;

CommandOutcome runLocally(const RunOptions &Options);
CommandOutcome submitRun(const RunOptions &Options);
CommandOutcome runSweep(const RunOptions &Options);
CommandOutcome showReport(const RunAddress &Run, const ReportOptions &Options,
                          bool Wait);

/// In a state directory, it also measures the run and writes its report.
CommandOutcome retryRun(const RunAddress &Run, const RunOptions &Options);

/// With no run named, it lists the newest \p Most.
llvm::Error showStatus(const RunAddress &Run, unsigned Most);

llvm::Error cancelRun(const RunAddress &Run);
llvm::Error showDiffs(const RunAddress &Run, const DiffOptions &Options);
/// Prints a command for each failing test that a script generates.
llvm::Error showUpdateCommands(const RunAddress &Run);
/// Runs those commands in the working tree \p Repo. An empty \p Llc stands for
/// the run's head.
llvm::Error updateTests(const RunAddress &Run, const std::string &Repo,
                        const std::string &Llc);
llvm::Error showSkipped(const RunAddress &Run);

llvm::Error explainPass(const RunAddress &Run, const ExplainOptions &Options);
llvm::Error reproduceCase(const RunAddress &Run, const std::string &Case,
                          const std::string &Folder);

llvm::Error reduceCase(const RunAddress &Run, const ReduceOptions &Options);
llvm::Error countInstructions(const CountOptions &Options);

llvm::Error addSuiteToLibrary(const std::string &Name,
                              const std::string &Source,
                              const ImportOptions &Options,
                              const std::string &State);
llvm::Error showSuites(const std::string &State);

llvm::Error serveAsCoordinator(const CoordinatorOptions &Options);
llvm::Error serveAsWorker(const Place &Where, WorkerOptions Options);

/// Uploads a suite, under a name that the coordinator's watcher can use.
llvm::Error publishSuite(const Place &Where, const std::string &Name);

/// These three work on the coordinator's database.
llvm::Error addToken(const std::string &Url, const std::string &Name,
                     const std::string &Role);
llvm::Error dropToken(const std::string &Url, const std::string &Name);
llvm::Error showTokens(const std::string &Url);

llvm::Error showQueue(const Place &Where, bool AsJson);

struct HistoryOptions {
  /// With neither, the steps are listed.
  std::string Target;
  std::string Pass;
  /// A folder for LNT's reports.
  std::string Lnt;
};
llvm::Error showHistory(const Place &Where, const HistoryOptions &Options);

/// Obtains LLVM's source and the programs suite, and prints where they are.
llvm::Error prepareMachine();

/// Checks this machine, and names the remedy for each problem.
CommandOutcome examineMachine(const Place &Location);

} // namespace regbench::cli

#endif
