// The two kinds of probe, and what they share.

#ifndef REGBENCH_WORKERS_PROBE_IMPLEMENTATIONS_H
#define REGBENCH_WORKERS_PROBE_IMPLEMENTATIONS_H

#include "workers/probe/Probe.h"

namespace regbench {

/// Preloads the runtime into the compiler, which then serves cases. It needs
/// x86-64 and a compiler that is linked to the shared C library.
std::unique_ptr<Probe> createServerProbe(const ProbeOptions &Options);

/// Starts the compiler for each case, and measures only its whole CPU time.
std::unique_ptr<Probe> createProcessProbe(const ProbeOptions &Options);

/// All that the compiler sees of the environment.
std::vector<std::string> environmentFor(const Invocation &What);

/// What the dynamic loader needs of the worker's own environment.
std::vector<std::string> loaderEnvironment();

/// Sets how \p Result ended from its exit code or signal, and its output.
void setEnding(Outcome &Result, int Code, int Signal);

} // namespace regbench

#endif
