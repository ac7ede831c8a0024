// Turns one test file into cases.

#ifndef REGBENCH_WORKERS_SUITES_CASES_H
#define REGBENCH_WORKERS_SUITES_CASES_H

#include "regbench/v1/case.pb.h"
#include "regbench/v1/recipe.pb.h"
#include "regbench/v1/toolchain.pb.h"
#include "workers/suites/TestFiles.h"
#include "workers/suites/lit/Features.h"

namespace regbench {

/// The features that both sides have.
lit::Features featuresOf(const v1::ToolchainInfo &Toolchain);

struct PlannedCase {
  /// Complete but for its recipe.
  v1::Case Case;
  v1::Recipe Recipe;
  /// Equal for equal commands, whatever the files hold.
  std::string Identity;
  /// The level of llc and the debug information of its input, such as "O2-g".
  std::string Config;

  v1::Case finish() const;
};

struct FileCases {
  std::vector<PlannedCase> Cases;
  std::vector<v1::SkippedCase> Skipped;
  /// The other files of the suite that the RUN lines name.
  std::vector<std::string> OtherFiles;

  bool runsLlc() const { return !Cases.empty() || !Skipped.empty(); }
  void appendTo(v1::CaseList &List) const;
};

struct CasePlanner {
  std::string Suite;
  /// Goes before a file's name in the name of a case.
  std::string NamePrefix;
  /// For a command whose triple is not a known one. If empty, it is skipped.
  std::string UsualTarget;
  const lit::Features &Available;
  TestFiles &Files;
  /// A case whose input is bitcode of a later major version is skipped.
  unsigned MaxBitcodeVersion = UINT_MAX;

  /// \p DefaultScript, if it is given, stands in for the file's own RUN lines.
  llvm::Expected<FileCases> plan(const TestFile &Test,
                                 llvm::StringRef DefaultScript = "") const;

  /// \p Label is empty if the whole file is skipped.
  v1::SkippedCase skipped(llvm::StringRef File, llvm::StringRef Label,
                          v1::SkipReason Reason, llvm::StringRef Detail) const;
};

} // namespace regbench

#endif
