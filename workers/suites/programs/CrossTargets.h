// The processors that programs are compiled for and run on, and the clang that
// compiles them.

#ifndef REGBENCH_WORKERS_SUITES_PROGRAMS_CROSSTARGETS_H
#define REGBENCH_WORKERS_SUITES_PROGRAMS_CROSSTARGETS_H

#include "regbench/v1/toolchain.pb.h"
#include "support/Files.h"

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace regbench {

struct CrossTarget {
  llvm::StringLiteral Name;
  llvm::StringLiteral Triple;
  llvm::StringLiteral CpuFlags;
  /// The triple whose C and C++ headers it uses, and their Debian package.
  llvm::StringLiteral HeaderTriple;
  llvm::StringLiteral Package;
  /// A command line. Empty if the target's programs cannot be executed.
  llvm::StringLiteral Emulator;

  /// Whether Debian has C and C++ libraries for it.
  bool hasLibraries() const { return Triple == HeaderTriple; }
  Path getIncludeDirectory() const;
  bool hasHeaders() const;
  /// The flags that select the processor, its headers and its libraries.
  std::vector<std::string> getClangFlags() const;
};

llvm::ArrayRef<CrossTarget> getCrossTargets();

/// \p Name is canonical. Null for a target that has no entry.
const CrossTarget *findCrossTarget(llvm::StringRef Name);

/// The newest major version of LLVM whose bitcode both sides can read.
unsigned getMaxBitcodeVersion(const v1::ToolchainInfo &Toolchain);

/// The newest of Debian's clangs up to \p MaxVersion, or an InputError.
llvm::Expected<Path> findClang(unsigned MaxVersion);

} // namespace regbench

#endif
