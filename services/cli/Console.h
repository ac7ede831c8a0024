// The program's two streams: answers on one, everything else on the other.

#ifndef REGBENCH_SERVICES_CLI_CONSOLE_H
#define REGBENCH_SERVICES_CLI_CONSOLE_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace regbench::cli {

/// Writes to \p File, or to standard output if that is empty. It is an error
/// if any of the text is lost.
llvm::Error writeOutput(llvm::StringRef Text, const std::string &File = "");

/// An InputError if writeOutput could not create \p File. It is checked before
/// any long work.
llvm::Error checkOutputFile(const std::string &File);

/// Whether standard output is a terminal whose user has not set NO_COLOR.
bool outputHasColor();

/// Writes to standard error, as it is. A loss is ignored.
void writeDiagnostic(llvm::StringRef Text);

/// "regbench: <Message>" on standard error, as printable text.
void tell(const llvm::Twine &Message);

} // namespace regbench::cli

#endif
