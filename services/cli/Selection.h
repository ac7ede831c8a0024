// Resolves the names of passes and cases that users type.

#ifndef REGBENCH_SERVICES_CLI_SELECTION_H
#define REGBENCH_SERVICES_CLI_SELECTION_H

#include "services/cli/Client.h"

namespace regbench::cli {

/// Lower-case letters and digits, so that "PHIElim" finds "phi elimination".
std::string simplifyName(llvm::StringRef Name);

/// The first pass that matches, looking at flagged ones before the others.
/// \p Name and \p TargetName may be empty.
llvm::Expected<const v1::Comparison *> choosePass(const v1::Report &Report,
                                                  llvm::StringRef Name,
                                                  llvm::StringRef TargetName);

/// The case that \p Given stands for: itself, or else the most serious diff of
/// the one file whose name holds it.
llvm::Expected<std::string> chooseCase(Client &Api, const v1::Run &Run,
                                       const std::string &Given);

} // namespace regbench::cli

#endif
