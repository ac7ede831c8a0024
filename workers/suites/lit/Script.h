// Reads the lit directives of one test.

#ifndef REGBENCH_WORKERS_SUITES_LIT_SCRIPT_H
#define REGBENCH_WORKERS_SUITES_LIT_SCRIPT_H

#include "workers/suites/lit/Features.h"
#include "workers/suites/lit/Pipeline.h"

namespace regbench::lit {

constexpr size_t MaxDirectives = 5000;
/// For one directive, after continuations and substitutions.
constexpr size_t MaxDirectiveBytes = 64 << 10;

/// A directive that cannot be understood.
struct BadLine {
  unsigned Line = 0;
  std::string Problem;
};

struct Script {
  std::vector<Pipeline> Steps;
  /// Those that may have hidden an llc command or a condition.
  std::vector<BadLine> BadLines;
  /// The REQUIRES or UNSUPPORTED condition that rules the test out, if any.
  std::string RuledOutBy;
  /// XFAIL applies.
  bool ExpectedToFail = false;
};

/// \p Text is the content of \p File. Any bytes are accepted.
Script parseScript(llvm::StringRef File, llvm::StringRef Text,
                   const Features &Available);

} // namespace regbench::lit

#endif
