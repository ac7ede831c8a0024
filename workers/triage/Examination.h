// The steps from two outcomes of a case to a finding.

#ifndef REGBENCH_WORKERS_TRIAGE_EXAMINATION_H
#define REGBENCH_WORKERS_TRIAGE_EXAMINATION_H

#include "workers/triage/Classifier.h"
#include "workers/triage/Triage.h"

namespace regbench::triage {

struct Examination {
  const v1::Case &Case;
  Rerunner &Again;
  bool VerifiesDiffs;
  /// Both sides' register tables for a target.
  llvm::function_ref<TablePair(llvm::StringRef Target)> Tables;
};

/// As Triage::examine, but leaves the case's name, file and target unset.
llvm::Expected<Finding> examineCase(const Examination &Exam,
                                    const Outcome *Base, const Outcome &Head);

} // namespace regbench::triage

#endif
