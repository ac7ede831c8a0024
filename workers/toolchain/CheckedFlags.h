// How the units of a build that is never timed are compiled.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_CHECKEDFLAGS_H
#define REGBENCH_WORKERS_TOOLCHAIN_CHECKEDFLAGS_H

#include "workers/toolchain/Builder.h"

namespace regbench::toolchain {

/// Gives \p Source line tables. An edited source is not optimized, so that each
/// of its lines has its own instructions.
void addLineTables(Unit &Source, bool IsEdited, bool IsGcc);

/// Enables assertions in a unit that is configured without them.
void enableAssertions(Unit &Source);

/// Whether assertions change the layout of a class that \p Source, which
/// includes \p Headers, could share with the release's libraries.
bool hasAssertionDependentLayout(llvm::StringRef Source,
                                 llvm::ArrayRef<std::string> Headers);

/// Source text with an empty weak definition of each dump() method that \p
/// Objects call. LLVM_DEBUG calls them, and a release build omits them.
llvm::Expected<std::string> createDumpStubs(const FileIds &Objects,
                                            const Cache &Store);

/// The source files of \p Tree that define the symbols that the linker's
/// \p Diagnostics call undefined. The release lacks functions that only
/// assertions call.
llvm::Expected<std::set<std::string>>
findDefiningSources(const SourceTree &Tree, llvm::StringRef Diagnostics);

} // namespace regbench::toolchain

#endif
