// Reads the commands that `ninja -t commands` prints.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_PLAN_COMMANDS_H
#define REGBENCH_WORKERS_TOOLCHAIN_PLAN_COMMANDS_H

#include "workers/toolchain/plan/Plan.h"

namespace regbench::toolchain {

/// Pairs of a directory and what replaces it, each with a final slash.
using PathReplacements = std::vector<std::pair<std::string, std::string>>;

/// \p Commands as lines of tab-separated words, with \p Replacements applied in
/// order, so that they mention no directory of this machine's build.
std::string normalizeCommands(llvm::StringRef Commands,
                              const PathReplacements &Replacements);

/// The steps of a build. Objects, libraries and programs are named relative to
/// the build directory.
struct CommandGraph {
  /// \p Text is the result of normalizeCommands.
  static CommandGraph parse(llvm::StringRef Text);

  /// The units that \p Program links, through static and shared libraries, and
  /// every generator. No unit if there is no such program.
  ProgramPlan getProgram(llvm::StringRef Program) const;

  std::map<std::string, Unit> Units;
  std::map<std::string, Generator> Generators;
  /// The words of the command that makes each library and program.
  std::map<std::string, std::vector<std::string>> Links;
  /// From the name of a symbolic link, such as llvm-readelf, to its program's.
  std::map<std::string, std::string> ProgramAliases;
  /// The index of the line that makes each of Units and Generators.
  std::map<std::string, size_t> LineIndexes;
};

} // namespace regbench::toolchain

#endif
