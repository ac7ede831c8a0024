#include "services/coordinator/runs/Reuse.h"

#include "support/Bytes.h"
#include "support/Files.h"

namespace regbench {

// Another build of regbench may classify or judge differently, so its reports
// are not reused.

std::string contentKey(v1::Submission Submission) {
  if (Submission.has_prebuilt() || !Submission.build_directory().empty())
    return "";
  Submission.clear_no_skip();
  Submission.mutable_source()->clear_commit_count();
  Submission.mutable_source()->mutable_base()->clear_label();
  Submission.mutable_source()->mutable_head()->clear_label();
  return digestOfParts({programDigest(), Submission.SerializeAsString()});
}

std::string planKey(v1::Submission Submission, const v1::Plan &Plan) {
  // The plan says what these came to.
  Submission.clear_source();
  Submission.clear_prebuilt();
  Submission.clear_build_directory();
  Submission.clear_targets();
  Submission.clear_suites();
  Submission.clear_filters();
  Submission.clear_counter();
  Submission.clear_no_skip();
  return digestOfParts({programDigest(), Submission.SerializeAsString(),
                        Plan.SerializeAsString()});
}

} // namespace regbench
