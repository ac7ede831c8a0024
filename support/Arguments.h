// The words of a command line.

#ifndef REGBENCH_SUPPORT_ARGUMENTS_H
#define REGBENCH_SUPPORT_ARGUMENTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace regbench {

/// The arguments as one line that a POSIX shell reads back unchanged.
std::string shellQuote(llvm::ArrayRef<std::string> Args);

/// The words of a line that a build system wrote for a shell.
std::vector<std::string> splitCommandLine(llvm::StringRef Line);

/// The name and value of "-name=value" or "--name=value". Both are empty if
/// \p Arg is no option.
std::pair<llvm::StringRef, llvm::StringRef> splitOption(llvm::StringRef Arg);

} // namespace regbench

#endif
