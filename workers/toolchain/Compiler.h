// One side's compiler, however it was obtained.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_COMPILER_H
#define REGBENCH_WORKERS_TOOLCHAIN_COMPILER_H

#include "regbench/v1/toolchain.pb.h"
#include "support/Files.h"

#include <optional>

namespace regbench {

/// Any thread may call any method.
class Compiler {
public:
  virtual ~Compiler() = default;

  virtual const v1::CompilerInfo &info() const = 0;

  /// The llc whose static data is in layout number \p Layout, linked on first
  /// use. A layout moves the same things in the same way on both sides. A
  /// prebuilt compiler gives one path for every layout.
  virtual llvm::Expected<Path> llc(unsigned Layout) = 0;

  /// ToolchainOptions::Companion, built with this side's own headers and
  /// libraries. Nothing for a prebuilt compiler.
  virtual llvm::Expected<std::optional<Path>> companion() = 0;
};

} // namespace regbench

#endif
