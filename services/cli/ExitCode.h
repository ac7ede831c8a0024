// The exit statuses of the regbench program.

#ifndef REGBENCH_SERVICES_CLI_EXITCODE_H
#define REGBENCH_SERVICES_CLI_EXITCODE_H

namespace regbench::cli {

enum class ExitCode { Success = 0, ConditionHolds = 1, NoReport = 2 };

} // namespace regbench::cli

#endif
