// Waits for a run, and shows how far it has come.

#ifndef REGBENCH_SERVICES_CLI_FOLLOWING_H
#define REGBENCH_SERVICES_CLI_FOLLOWING_H

#include "services/cli/Client.h"

namespace regbench::cli {

/// Shows the progress and the early answer of \p Run until it ends. It is an
/// InputError unless the run succeeds.
llvm::Expected<v1::Run>
waitForSuccess(Client &Api, const v1::Run &Run,
               llvm::function_ref<void(const v1::Run &)> OnUpdate = {});

/// The error for \p Run, which has failed or was cancelled.
llvm::Error createNoReportError(const v1::Run &Run);

} // namespace regbench::cli

#endif
