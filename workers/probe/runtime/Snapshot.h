// The process's writable memory as it was just before main.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_SNAPSHOT_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_SNAPSHOT_H

namespace regbench::probe {

/// Copies it all, but for the runtime's own data and stack. False if there is
/// too much of it to copy back for each case.
bool takeSnapshot();

void restoreSnapshot();

} // namespace regbench::probe

#endif
