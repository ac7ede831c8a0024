// Chooses among cases: by the user's filters, and for the fixed sample.

#ifndef REGBENCH_WORKERS_SUITES_SELECTION_H
#define REGBENCH_WORKERS_SUITES_SELECTION_H

#include "regbench/v1/case.pb.h"
#include "regbench/v1/submission.pb.h"

#include "llvm/Support/GlobPattern.h"

namespace regbench {

/// A glob matches a run of whole components anywhere in a file's path: the
/// path, a trailing part, the base name or a folder. `*` crosses slashes.
class FileFilter {
public:
  /// \p Submission has to outlive the filter.
  static llvm::Expected<FileFilter> create(const v1::Submission &Submission);

  bool matchesAll() const { return Globs.empty(); }
  bool matches(llvm::StringRef File) const;

private:
  std::vector<llvm::StringRef> Texts;
  std::vector<llvm::GlobPattern> Globs;
};

/// How large a sample is, for each target.
struct SampleBudget {
  unsigned Cases = 0;
  unsigned Millis = 0;
  /// Files whose cases take longer than this together are left out.
  unsigned MillisPerFile = 0;
};

/// Marks whole files, in the order of their names' hashes, so that adding or
/// removing a test hardly changes the sample. Every target gets some case.
void markSample(v1::CaseList &List, const SampleBudget &Budget);

} // namespace regbench

#endif
