// Replaces the few functions of LLVM that tell where passes start and end:
// those behind -time-passes. The compiler needs no change and no flag.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_HOOKS_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_HOOKS_H

namespace regbench::probe {

/// Looks the functions up in the process's symbol tables.
void findHooks();

/// Makes translated code call the replacements. Once, before any translation.
void hookTranslatedCode();

/// Patches the functions themselves. Only in a forked case.
void hookNativeCode();

/// Forgets the passes of the last case.
void resetHooks();

} // namespace regbench::probe

#endif
