// What the query commands print on a terminal.

#ifndef REGBENCH_SERVICES_RENDER_LISTINGS_H
#define REGBENCH_SERVICES_RENDER_LISTINGS_H

#include "regbench/v1/report.pb.h"
#include "regbench/v1/run.pb.h"
#include "services/render/Summary.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>

namespace regbench::cli {

bool hasEnded(const v1::Run &Run);

/// Such as "waiting for a free worker". Empty for WAIT_REASON_UNSPECIFIED.
std::string describeWaitReason(v1::WaitReason Reason);

/// Its number, state, age and sides.
Row rowOf(const v1::Run &Run, bool Idle);

/// A table of runs. If \p Idle, nothing is working on those that have not
/// ended, so they are shown as interrupted.
std::string renderRuns(llvm::ArrayRef<v1::Run> Runs, bool Idle, bool Color);

/// One line for each diff.
std::string renderDiffList(llvm::ArrayRef<const v1::Diff *> Diffs, bool Color);

/// Everything known of one diff. \p WithFirstPass adds the MIR after the first
/// pass that differs.
std::string renderDiff(const v1::Diff &Diff, bool WithFirstPass, bool Color);

} // namespace regbench::cli

#endif
