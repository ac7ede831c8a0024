// The globs with which users choose files and cases.

#ifndef REGBENCH_SUPPORT_GLOBS_H
#define REGBENCH_SUPPORT_GLOBS_H

#include "llvm/Support/GlobPattern.h"

namespace regbench {

/// The result points into \p Glob.
llvm::Expected<llvm::GlobPattern> parseGlob(llvm::StringRef Glob);

/// A PostgreSQL regular expression that matches what a valid \p Glob does.
std::string toRegex(llvm::StringRef Glob);

} // namespace regbench

#endif
