// Runs the compiler's main once, in a child process, as the request says.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_CASE_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_CASE_H

namespace regbench::probe {

using Main = int(int Count, char **Args, char **Environment);

/// Runs the case to its end, fills in the reply, and undoes all that the case
/// did to this process.
void runCase(Main &CompilerMain);

} // namespace regbench::probe

#endif
