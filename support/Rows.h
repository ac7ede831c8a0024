// The names of the rows of a cost table.

#ifndef REGBENCH_SUPPORT_ROWS_H
#define REGBENCH_SUPPORT_ROWS_H

#include <map>
#include <string>
#include <string_view>

namespace regbench {

/// Start-up, parsing, target set-up, doInitialization and the pass managers.
constexpr std::string_view OutsidePassesRow = "(outside passes)";

/// The machine verifier. It is never part of a total.
constexpr std::string_view VerifierRow = "(machine verifier)";

/// From a pass's name under the new pass manager to the name of its row. A name
/// whose row depends on the target is written TARGET/NAME.
using PassAliases = std::map<std::string, std::string, std::less<>>;

} // namespace regbench

#endif
