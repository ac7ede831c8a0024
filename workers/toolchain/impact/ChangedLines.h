// The source lines that a branch changes, and their instructions in an llc.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_IMPACT_CHANGEDLINES_H
#define REGBENCH_WORKERS_TOOLCHAIN_IMPACT_CHANGEDLINES_H

#include "regbench/v1/change_coverage.pb.h"
#include "support/Git.h"

#include <set>
#include <string>
#include <vector>

namespace regbench {

struct SourceEdit {
  /// As in the repository.
  std::string File;
  /// Of the head's version, without blank lines and comments.
  std::set<uint32_t> Lines;
  /// Whether one of those is compiled only with assertions.
  bool ChangesAssertions = false;
  /// The names of the file, of its pass and of the functions that it edits.
  std::vector<std::string> Keywords;
  /// Whether one of the lines defines or increments a -stats counter.
  bool ChangesStatistics = false;
};

/// The addresses at which the changed lines start in one program.
struct LineTrace {
  /// With no counts of cases.
  v1::ChangeCoverage Changes;
  /// In rising order.
  std::vector<uint64_t> Addresses;
  /// For each address, the index of its line among all the lines of Changes.
  std::vector<uint32_t> LineIndexes;
  size_t LineCount = 0;
};

namespace toolchain {

/// The C, C++ and TableGen files, other than tests, whose code differs.
llvm::Expected<std::vector<SourceEdit>>
findSourceEdits(const SourcePair &Sources);

/// Fills in the other fields of \p Edit from \p Diff, which has no context
/// lines, and from the head's \p Content.
void parseEdit(llvm::StringRef Diff, llvm::StringRef Content, SourceEdit &Edit);

/// Looks \p Edits up in the line tables of \p Program, whose source files are
/// those that \p IsInLlc accepts. If \p Program is empty, no line is traced.
llvm::Expected<LineTrace>
traceEdits(llvm::ArrayRef<SourceEdit> Edits, const Path &Program,
           llvm::function_ref<bool(llvm::StringRef)> IsInLlc);

} // namespace toolchain
} // namespace regbench

#endif
