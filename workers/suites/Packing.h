// Makes packed suites: the blobs that carry a user's inputs to workers.

#ifndef REGBENCH_WORKERS_SUITES_PACKING_H
#define REGBENCH_WORKERS_SUITES_PACKING_H

#include "support/Files.h"

#include <string>
#include <vector>

namespace regbench {

/// Packs the .ll, .bc and .mir files under \p Folder, with the files that their
/// RUN lines need. \p Folder may also be one such file. Equal content gives
/// equal bytes.
llvm::Expected<std::string> packFolder(const Path &Folder);

/// Packs every file of \p Directory, which scripts/programs-suite has prepared.
llvm::Expected<std::string> packCorpus(const Path &Directory);

/// Each field holds the flag of its name, as typed. Empty means not given.
struct ImportOptions {
  std::vector<std::string> Configs;
  std::vector<std::string> Targets;
  std::vector<std::string> Excludes;
  std::string Clang;
  unsigned Jobs = 1;
};

struct ImportedSuite {
  std::string Packed;
  /// One line with the numbers of files that were imported and left out.
  std::string Summary;
};

/// Compiles each entry of a compile_commands.json to IR, and packs that. It is
/// an InputError if most entries do not compile for some target.
/// \p DefaultProgram has the files whose output names no target of the build.
llvm::Expected<ImportedSuite>
packCompileCommands(const Path &Database, const ImportOptions &Options,
                    llvm::StringRef DefaultProgram);

} // namespace regbench

#endif
