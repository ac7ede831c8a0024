// Reads the lists of dependencies that build tools write.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_PLAN_MAKERULES_H
#define REGBENCH_WORKERS_TOOLCHAIN_PLAN_MAKERULES_H

#include "support/Files.h"

#include <vector>

namespace regbench::toolchain {

/// One rule of a makefile that a compiler wrote.
struct MakeRule {
  std::string Target;
  /// In normal form, and relative if they are inside the folder.
  std::vector<std::string> Inputs;
};

std::vector<MakeRule> parseMakeRules(llvm::StringRef Text, const Path &Folder);

} // namespace regbench::toolchain

#endif
