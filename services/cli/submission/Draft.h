// Turns the command line into a submission, and refuses bad input early.

#ifndef REGBENCH_SERVICES_CLI_SUBMISSION_DRAFT_H
#define REGBENCH_SERVICES_CLI_SUBMISSION_DRAFT_H

#include "regbench/v1/submission.pb.h"
#include "services/cli/submission/SubmissionOptions.h"
#include "support/Bytes.h"

namespace regbench::cli {

/// A submission, with what has to be uploaded before it.
struct Draft {
  v1::Submission Submission;
  /// Queued runs of the same series give way to this one. Empty for none.
  std::string Series;
  std::vector<std::string> Blobs;
  /// What the user should know about the choices that were made.
  std::vector<std::string> Notes;

  /// Adds a blob, and gives its digest.
  std::string attach(std::string Blob) {
    return digestOf(Blobs.emplace_back(std::move(Blob)));
  }
};

llvm::Expected<Draft> draftSubmission(const SubmissionOptions &Options);

/// One draft for each commit after the base, against its parent, oldest first.
llvm::Expected<std::vector<Draft>> draftEachCommit(SubmissionOptions Options);

} // namespace regbench::cli

#endif
