// What is known about each kind of difference.

#ifndef REGBENCH_SUPPORT_DIFFKINDS_H
#define REGBENCH_SUPPORT_DIFFKINDS_H

#include "regbench/v1/diff.pb.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace regbench {

struct DiffKindInfo {
  v1::DiffKind Kind;
  /// As typed on the command line.
  llvm::StringLiteral Name;
  /// As shown in a report.
  llvm::StringLiteral Title;
  /// The head gives no usable output.
  bool IsFailure;
};

/// Every kind, most serious first.
llvm::ArrayRef<DiffKindInfo> diffKinds();

/// The position of \p Kind in diffKinds(). A lower rank is more serious, and a
/// kind that is not known ranks last.
unsigned rankOf(v1::DiffKind Kind);

const DiffKindInfo &describe(v1::DiffKind Kind);

bool isLiveInsOnly(v1::DiffKind Kind);

/// The message of a verifier failure is a list of complaints.
constexpr llvm::StringLiteral ComplaintSeparator = "; ";

/// Adds to such a list, unless it is full or has the complaint.
void addComplaint(std::vector<std::string> &List, llvm::StringRef Complaint);

} // namespace regbench

#endif
