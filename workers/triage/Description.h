// Puts changes and failures into the fields of a Diff.

#ifndef REGBENCH_WORKERS_TRIAGE_DESCRIPTION_H
#define REGBENCH_WORKERS_TRIAGE_DESCRIPTION_H

#include "workers/triage/Classifier.h"
#include "workers/triage/Failure.h"
#include "workers/triage/FirstPass.h"

namespace regbench::triage {

/// Stands for the text between functions in a FunctionDiff.
constexpr llvm::StringLiteral OutsideFunctions = "(outside functions)";

/// Sets the kind, message, functions and text.
void describeChanges(llvm::ArrayRef<Change> Changes, v1::Diff &Out);

/// Sets the kind, message, pass and standard error.
void describeFailure(const Failure &Failed, llvm::StringRef Stderr,
                     v1::Diff &Out);

/// Appends \p Text to the text of \p Out, within its limit.
void appendText(llvm::StringRef Text, v1::Diff &Out);

/// Appends a unified diff of \p Base and \p Head, if they differ.
void addTextDiff(llvm::StringRef Title, llvm::StringRef Base,
                 llvm::StringRef Head, v1::Diff &Out);

void describeDivergence(const Divergence &First, v1::Diff &Out);

} // namespace regbench::triage

#endif
