// Finds the llc commands of a script, with what each needs and what needs it.

#ifndef REGBENCH_WORKERS_SUITES_LIT_LLCCALL_H
#define REGBENCH_WORKERS_SUITES_LIT_LLCCALL_H

#include "workers/suites/lit/Script.h"

namespace regbench::lit {

/// One llc command, rewritten to run on its own in the root.
struct LlcCall {
  /// Where it is in the script.
  size_t Step = 0;
  size_t Position = 0;
  /// The RUN line's number, with ".2" for the line's second llc, and so on.
  std::string Label;
  /// What makes its input: earlier steps, then the start of its own pipeline.
  std::vector<Pipeline> Preparation;
  /// Has no redirections, and writes only to its streams and to OutputFiles.
  SimpleCommand Command;
  std::string StdinFile;
  std::vector<std::string> OutputFiles;
  /// The files that it reads. The module comes first.
  std::vector<std::string> InputFiles;
  /// The files of the suite that it or its preparation names.
  std::vector<std::string> Sources;
  /// Why it cannot be run. Empty if it can.
  std::string Refusal;

  /// The -march or -mtriple given to it or to the commands that make its
  /// input. Empty if the module decides.
  llvm::StringRef triple() const;
  /// Equal texts mean equal commands and equal preparation.
  std::string identity() const;
};

std::vector<LlcCall> findLlcCalls(const Script &Test);

/// The later steps that read what \p Call's step writes, directly or not.
std::vector<size_t> dependentSteps(const Script &Test, const LlcCall &Call);

/// The earlier steps that make what \p Commands, which are in \p Step, read.
std::vector<size_t> neededSteps(const Script &Test, size_t Step,
                                llvm::ArrayRef<SimpleCommand> Commands);

} // namespace regbench::lit

#endif
