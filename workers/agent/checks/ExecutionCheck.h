// The cases of the `execution` suite that run a whole program.

#ifndef REGBENCH_WORKERS_AGENT_CHECKS_EXECUTIONCHECK_H
#define REGBENCH_WORKERS_AGENT_CHECKS_EXECUTIONCHECK_H

#include "workers/agent/Bench.h"

namespace regbench {

/// Records in \p Result a miscompile, the executed instructions, or the reason
/// why there is neither.
llvm::Error checkExecution(Bench &Workbench, const v1::Case &Case,
                           v1::CaseResult &Result, const std::stop_token &Stop);

/// The function that a miscompile is bisected to.
struct MiscompiledFunction {
  /// The case that compiles its file.
  v1::Case Unit;
  std::string Name;
  PerSide<std::string> Assembly;
};

/// An InputError unless the program is miscompiled and a function is found.
llvm::Expected<MiscompiledFunction>
findMiscompiledFunction(Bench &Workbench, const v1::Case &Case,
                        const std::stop_token &Stop);

/// Each side's program with its input, its command and its output.
llvm::Expected<v1::FileSet> reproduceExecution(Bench &Workbench,
                                               const v1::Case &Case,
                                               const std::stop_token &Stop);

} // namespace regbench

#endif
