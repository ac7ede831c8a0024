// The conditions of --fail-on.

#ifndef REGBENCH_SERVICES_CLI_CONDITIONS_H
#define REGBENCH_SERVICES_CLI_CONDITIONS_H

#include "regbench/v1/report.pb.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <functional>
#include <string>

namespace regbench::cli {

struct Condition {
  std::string Name;
  std::function<bool(const v1::Report &)> Holds;
  /// A run cannot pass it unless its programs were executed.
  bool NeedsExecution = false;
};

/// The conditions with these names, in any letter case. A threshold is a
/// measure, ">" and a percentage, as in "total>0.5".
llvm::Expected<std::vector<Condition>>
findConditions(llvm::ArrayRef<std::string> Names);

} // namespace regbench::cli

#endif
