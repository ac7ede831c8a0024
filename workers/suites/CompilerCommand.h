// Turns a project's compiler command into one that prints bitcode.

#ifndef REGBENCH_WORKERS_SUITES_COMPILERCOMMAND_H
#define REGBENCH_WORKERS_SUITES_COMPILERCOMMAND_H

#include "support/Configs.h"
#include "support/Files.h"
#include "workers/suites/programs/CrossTargets.h"

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"

namespace regbench {

struct BitcodeCommand {
  Path Directory;
  std::vector<std::string> Args;
  /// Such as "-O2".
  std::string LlcFlags;
  /// Such as "O2-g".
  std::string Config;
  /// The target that the project compiles for, or the one that replaced it.
  std::string Target;
  /// The target of the build system that the output belongs to, if it shows.
  std::string Program;

  void setConfig(const ProgramConfig &NewConfig);
  /// Keeps the project's flags for the processor only if it is the same one.
  void setTarget(const CrossTarget &NewTarget);

  auto operator<=>(const BitcodeCommand &) const = default;
};

/// The clang command that has the flags of \p Args that affect the code, and
/// writes no file. \p Args runs in \p Directory. It may start with wrappers,
/// such as ccache, and may name response files.
llvm::Expected<BitcodeCommand>
createBitcodeCommand(llvm::ArrayRef<std::string> Args, const Path &Directory);

/// Flags that clang rejects as unknown are left out and appended to
/// \p IgnoredFlags.
llvm::Expected<std::string>
compileToBitcode(BitcodeCommand Compile,
                 std::vector<std::string> &IgnoredFlags);

} // namespace regbench

#endif
