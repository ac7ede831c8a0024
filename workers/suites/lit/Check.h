// Decides whether a test accepts what llc did.

#ifndef REGBENCH_WORKERS_SUITES_LIT_CHECK_H
#define REGBENCH_WORKERS_SUITES_LIT_CHECK_H

#include "workers/suites/lit/LlcCall.h"
#include "workers/suites/lit/Shell.h"

namespace regbench::lit {

/// Runs the rest of \p Call's pipeline on \p Recorded, and then the later steps
/// that depend on it. The test's files have to be in the shell's root.
llvm::Expected<PipelineResult> check(const Script &Test, const LlcCall &Call,
                                     const Outcome &Recorded, const Shell &In);

/// The script that wrote a test's checks, such as "update_llc_test_checks.py".
/// Empty if they were written by hand.
llvm::StringRef updateScriptOf(llvm::StringRef Text);

} // namespace regbench::lit

#endif
