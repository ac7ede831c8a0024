// lit's features, and the boolean expressions over them.

#ifndef REGBENCH_WORKERS_SUITES_LIT_FEATURES_H
#define REGBENCH_WORKERS_SUITES_LIT_FEATURES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace regbench::lit {

/// How deep expressions and %if may nest.
constexpr unsigned MaxNesting = 64;

class Features {
public:
  /// Those of an LLVM that runs on this machine. Every target counts as
  /// registered, since cases are chosen by their own target afterwards.
  explicit Features(bool Assertions, llvm::ArrayRef<std::string> Disabled = {});

  /// The value of an expression such as `asserts && !target={{.*}}-aix`.
  /// Nothing if it is malformed.
  std::optional<bool> evaluate(llvm::StringRef Expression) const;

  const std::vector<std::string> &names() const { return Names; }

private:
  std::vector<std::string> Names;
};

} // namespace regbench::lit

#endif
