// Selects rows of a finished report, without measuring again.

#ifndef REGBENCH_SERVICES_CLI_ROWFILTER_H
#define REGBENCH_SERVICES_CLI_ROWFILTER_H

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace regbench::v1 {
class Report;
} // namespace regbench::v1

namespace regbench::cli {

/// Each field holds the flag of its name, as typed. Empty selects all rows.
struct RowFilter {
  /// Applies to every list whose rows have one target.
  std::vector<std::string> Targets;
  /// These apply to the rows of programs. Programs are globs.
  std::vector<std::string> Suites;
  std::vector<std::string> Programs;
  std::vector<std::string> Configs;

  /// As flags. Empty if it selects all rows.
  std::string describe() const;

  /// \p Report with only the selected rows, and with their geomeans. Totals and
  /// counts stay those of the whole run. It is an InputError if no row matches.
  llvm::Expected<v1::Report> apply(v1::Report Report) const;
};

} // namespace regbench::cli

#endif
