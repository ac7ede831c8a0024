// The descriptions of the SkipReason enumerators.

#ifndef REGBENCH_SUPPORT_SKIPREASONS_H
#define REGBENCH_SUPPORT_SKIPREASONS_H

#include "regbench/v1/skip_reason.pb.h"

#include "llvm/ADT/StringRef.h"

namespace regbench {

/// The phrase that reports show. Empty for SKIP_REASON_UNSPECIFIED.
llvm::StringRef describeSkipReason(v1::SkipReason Reason);

/// The inverse of describeSkipReason, for messages that have only the
/// description. An unknown \p Description gives SKIP_REASON_OTHER.
v1::SkipReason parseSkipReason(llvm::StringRef Description);

} // namespace regbench

#endif
