// The shell script that repeats one llc command on any machine.

#ifndef REGBENCH_WORKERS_AGENT_RUNSCRIPT_H
#define REGBENCH_WORKERS_AGENT_RUNSCRIPT_H

#include "workers/suites/Suites.h"

namespace regbench {

/// A script that runs \p Command in its own directory, with $LLC or else \p
/// Llc.
std::string createRunScript(const Path &Llc, const StagedCase &Command);

} // namespace regbench

#endif
