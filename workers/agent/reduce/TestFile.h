// A case as one module on standard input, and as a lit test.

#ifndef REGBENCH_WORKERS_AGENT_REDUCE_TESTFILE_H
#define REGBENCH_WORKERS_AGENT_REDUCE_TESTFILE_H

#include "workers/agent/CaseExecutor.h"

#include <map>

namespace regbench {

struct StandaloneCase {
  static llvm::Expected<StandaloneCase> load(CaseExecutor &Executor,
                                             v1::Side Version);

  /// "reduced.ll" or "reduced.mir".
  std::string getFileName() const {
    return IsMir ? "reduced.mir" : "reduced.ll";
  }

  /// Text or bitcode.
  std::string Module;
  bool IsMir = false;
  /// They name no module and no output file.
  PerSide<std::vector<std::string>> Args;
  std::vector<std::string> Environment;
  /// The other files that the arguments name, by path.
  std::map<std::string, std::string> OtherInputs;
};

/// \p Module without its comment lines and its leading blank lines.
std::string removeComments(llvm::StringRef Module, bool IsMir);

/// FileCheck directives that \p Base passes and \p Head fails, under
/// --match-full-lines. Empty if the two have no line that tells them apart.
std::vector<std::string> createChecks(llvm::StringRef Base,
                                      llvm::StringRef Head);

/// \p Module after a header with \p Goal, a RUN line and \p Checks.
std::string createTest(const StandaloneCase &Case, llvm::StringRef Module,
                       llvm::StringRef Goal, bool NeedsAssertions,
                       llvm::ArrayRef<std::string> Checks);

} // namespace regbench

#endif
