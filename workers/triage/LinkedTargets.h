// The targets of the LLVM that regbench itself links.

#ifndef REGBENCH_WORKERS_TRIAGE_LINKEDTARGETS_H
#define REGBENCH_WORKERS_TRIAGE_LINKEDTARGETS_H

namespace regbench::triage {

/// Registers their MC layers and assembly parsers, once.
void initializeLinkedTargets();

} // namespace regbench::triage

#endif
