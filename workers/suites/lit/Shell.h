// Runs a test's pipelines. No real shell is involved.

#ifndef REGBENCH_WORKERS_SUITES_LIT_SHELL_H
#define REGBENCH_WORKERS_SUITES_LIT_SHELL_H

#include "support/Process.h"
#include "workers/probe/Outcome.h"
#include "workers/suites/lit/Pipeline.h"

namespace regbench::lit {

struct PipelineResult {
  enum class Verdict { Passed, Failed, NotRun };

  Verdict How = Verdict::Passed;
  /// What the command that failed said, or why one could not run.
  std::string Message;

  bool passed() const { return How == Verdict::Passed; }
};

using ToolProvider = std::function<llvm::Error(llvm::StringRef Name)>;

struct Shell {
  Path Root;
  /// The folder of LLVM's programs other than llc.
  Path Tools;
  /// If set, it is called before one of those runs.
  ToolProvider ProvideTool;
  Path Llc;
  /// Added to every llc command.
  std::vector<std::string> LlcArgs;

  /// Runs the commands one after another, and fails if any of them does. If
  /// \p Recorded is given, it stands for the first command.
  llvm::Expected<PipelineResult> run(llvm::ArrayRef<SimpleCommand> Commands,
                                     const Outcome *Recorded = nullptr) const;
};

} // namespace regbench::lit

#endif
