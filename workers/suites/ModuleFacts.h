// What can be told about IR or MIR without compiling it.

#ifndef REGBENCH_WORKERS_SUITES_MODULEFACTS_H
#define REGBENCH_WORKERS_SUITES_MODULEFACTS_H

#include "workers/suites/lit/Pipeline.h"

namespace regbench {

/// The module flag that a module with debug information has.
constexpr llvm::StringLiteral DebugInfoVersionFlag = "Debug Info Version";

struct ModuleFacts {
  /// Empty if the module names none.
  std::string Triple;
  /// About how many functions it defines, and how many instructions they have.
  size_t Functions = 0;
  size_t Instructions = 0;
  /// Never set for MIR.
  bool HasDebugInfo = false;
  /// The major version of the LLVM that wrote the bitcode. 0 for text.
  unsigned BitcodeVersion = 0;
};

/// Whether \p File ends in .ll, .bc or .mir, in any letter case.
bool hasModuleExtension(llvm::StringRef File);

bool isBitcode(llvm::StringRef Content);

/// The message of the first error in the standard error of clang.
llvm::StringRef getFirstError(llvm::StringRef Stderr);

/// \p Content is text or bitcode.
ModuleFacts examine(llvm::StringRef Content);

/// Roughly how long \p Llc takes on the module, without starting a process.
unsigned estimateMillis(const ModuleFacts &Module, llvm::StringRef Target,
                        const lit::SimpleCommand &Llc);

/// The flags that start llc at the stage of code generation that \p Mir is in.
llvm::StringRef resumeFlags(llvm::StringRef Mir);

} // namespace regbench

#endif
