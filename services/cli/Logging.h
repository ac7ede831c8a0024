// Where the log of the coordinator, the worker and gRPC goes. SPDLOG_LEVEL
// changes how much of it there is.

#ifndef REGBENCH_SERVICES_CLI_LOGGING_H
#define REGBENCH_SERVICES_CLI_LOGGING_H

#include "support/Files.h"

namespace regbench::cli {

/// Each of these has to be called while no other thread logs.
void logToStandardError();

/// Appends warnings and errors to \p File, which is rotated when it is large.
llvm::Error logToFile(const Path &File);

} // namespace regbench::cli

#endif
