// What the names after --suite stand for, and the suites a user has imported.

#ifndef REGBENCH_SERVICES_CLI_SUBMISSION_SUITELIBRARY_H
#define REGBENCH_SERVICES_CLI_SUBMISSION_SUITELIBRARY_H

#include "services/cli/submission/Draft.h"
#include "support/Files.h"
#include "workers/suites/Packing.h"

namespace regbench::cli {

// Suites are imported into the state directory \p State, or if that is empty
// into the library that all state directories share. Lookups search both.

bool isCodegenSuite(llvm::StringRef Name);

/// Sets the submission's suites, packing those that are folders. With no
/// \p Names it sets each built-in suite that can run.
llvm::Error setSuites(llvm::ArrayRef<std::string> Names, Draft &Result,
                      const Path &State = {});

/// Stores a folder of IR, or the IR that a compile_commands.json compiles to,
/// as the suite \p Name. It replaces an earlier suite of that name. Gives
/// ImportedSuite::Summary, which is empty for a directory.
llvm::Expected<std::string> importSuite(llvm::StringRef Name,
                                        const Path &Source,
                                        const ImportOptions &Options,
                                        const Path &State = {});

struct KnownSuite {
  std::string Name;
  std::string Description;
};

std::vector<KnownSuite> knownSuites(const Path &State = {});

} // namespace regbench::cli

#endif
