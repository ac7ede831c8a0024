// The ways in which a program is compiled.

#ifndef REGBENCH_SUPPORT_CONFIGS_H
#define REGBENCH_SUPPORT_CONFIGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace regbench {

/// The suite that links and runs the programs of `programs`.
constexpr llvm::StringLiteral ExecutionSuiteName = "execution";

struct ProgramConfig {
  /// As typed after --config, such as "O2-g".
  llvm::StringLiteral Name;
  llvm::StringLiteral ClangLevel;
  bool HasDebugInfo;
  llvm::StringLiteral LlcFlags;

  bool appliesTo(llvm::StringRef Target) const;
};

/// \p Name may be in any letter case.
llvm::Expected<const ProgramConfig *> findConfig(llvm::StringRef Name);

/// The spellings of \p Names, each once and in a fixed order. "all" stands for
/// every config.
llvm::Expected<std::vector<std::string>>
canonicalizeConfigs(llvm::ArrayRef<std::string> Names);

} // namespace regbench

#endif
