// The leading #include lines of a source file. Precompiling exactly those
// cannot hide a missing #include, and the result serves each further edit of
// the file.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_PREAMBLE_H
#define REGBENCH_WORKERS_TOOLCHAIN_PREAMBLE_H

#include "workers/toolchain/cache/Workspace.h"

namespace regbench::toolchain {

/// The Action::PrecompiledHeader that stands for the preamble of the unit's
/// source.
constexpr llvm::StringLiteral PreambleHeader = "preamble";

/// The headers that \p Source includes before its first other token or
/// directive, each with its opening delimiter. The list ends at a file that may
/// lack an include guard.
std::vector<llvm::StringRef> listLeadingIncludes(llvm::StringRef Source);

/// The flags that make \p Command, a clang command that ends in its source
/// file, use the precompiled preamble. None if there is no preamble, or if it
/// does not compile. \p Inputs are the files that the command reads, and \p
/// Files is checked out.
llvm::Expected<std::vector<std::string>>
obtainPreamble(const Workspace &Work, const Snapshot &Files,
               llvm::ArrayRef<std::string> Command,
               llvm::ArrayRef<std::string> Inputs);

} // namespace regbench::toolchain

#endif
