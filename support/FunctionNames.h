// Names of C++ functions, as people read them.

#ifndef REGBENCH_SUPPORT_FUNCTIONNAMES_H
#define REGBENCH_SUPPORT_FUNCTIONNAMES_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace regbench {

/// \p Name, mangled or not, without its return type, parameters, template
/// arguments and the namespace llvm.
std::string shortenFunctionName(llvm::StringRef Name);

} // namespace regbench

#endif
