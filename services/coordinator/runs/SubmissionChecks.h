// What a submission has to be before it is stored.

#ifndef REGBENCH_SERVICES_COORDINATOR_RUNS_SUBMISSIONCHECKS_H
#define REGBENCH_SERVICES_COORDINATOR_RUNS_SUBMISSIONCHECKS_H

#include "services/coordinator/store/Database.h"

#include "regbench/v1/submission.pb.h"

namespace regbench {

/// \p Text has to be one line of at most \p MaxBytes.
llvm::Error checkLine(llvm::StringRef What, llvm::StringRef Text,
                      size_t MaxBytes);

llvm::Error checkRepository(llvm::StringRef Repository);

llvm::Error checkGlob(llvm::StringRef Glob);

/// A packed suite: its name has to be free, and its blob stored.
llvm::Error checkPackedSuite(Session &Db, const v1::SuiteRef &Suite);

/// Checks \p Submission, spells its targets and commits in one way, drops
/// repeats, and fills in its suites.
llvm::Error normalize(Session &Db, v1::Submission &Submission);

} // namespace regbench

#endif
