// Gives each part in which two outputs differ its kind.

#ifndef REGBENCH_WORKERS_TRIAGE_CLASSIFIER_H
#define REGBENCH_WORKERS_TRIAGE_CLASSIFIER_H

#include "regbench/v1/diff.pb.h"
#include "workers/triage/LiveIns.h"
#include "workers/triage/Output.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace regbench::triage {

/// Refers to the outputs that were compared.
struct Change {
  /// As in a Fingerprint.
  std::string Key;
  llvm::StringRef StreamName;
  Format Form = Format::Assembly;
  /// Empty for a side that lacks the part, and for a change of order.
  Part Base;
  Part Head;
  v1::DiffKind Kind = v1::DIFF_KIND_CODEGEN;
  UnitChange Units;

  llvm::StringRef function() const {
    return Base.Function.empty() ? Head.Function : Base.Function;
  }
};

struct TablePair {
  const RegisterTable &Base;
  const RegisterTable &Head;
};

/// The changes, in the order of the output. Takes linear time, and calls
/// \p Tables only where live-ins differ.
std::vector<Change> classify(const Output &Base, const Output &Head,
                             llvm::StringRef Target,
                             llvm::function_ref<TablePair()> Tables);

/// The most serious kind. Unspecified if there is no change.
v1::DiffKind worstKind(llvm::ArrayRef<Change> Changes);

/// Whether instructions or data differ.
bool isCodeKind(v1::DiffKind Kind);

} // namespace regbench::triage

#endif
