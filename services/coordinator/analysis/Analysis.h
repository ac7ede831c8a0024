// From measurements to verdicts. It knows nothing of the database or of gRPC.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_ANALYSIS_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_ANALYSIS_H

#include "regbench/v1/report.pb.h"
#include "regbench/v1/task.pb.h"

#include <memory>
#include <vector>

namespace regbench {

/// Cases to measure under layouts that they have not had yet. A case that
/// executes a program gets its layout 0 in this way.
struct Repeat {
  std::vector<uint32_t> Cases;
  std::vector<uint32_t> Layouts;
};

/// What has to be measured before the report is final.
struct FollowUp {
  std::vector<Repeat> Repeats;
  /// Cases to time natively, to confirm a flagged total. Only given once there
  /// are no repeats left, and no timing has been added.
  std::vector<uint32_t> NativeCases;

  bool empty() const { return Repeats.empty() && NativeCases.empty(); }
};

/// The results of one run. Its answers do not depend on the order in which
/// results are added, and cases with no result yet are left out of them.
class Analysis {
public:
  /// \p Plan has to outlive the analysis.
  static std::unique_ptr<Analysis> create(const v1::Submission &Submission,
                                          const v1::Plan &Plan);

  virtual ~Analysis() = default;

  /// Each pair of a case and a layout is added at most once. The batch has to
  /// be well formed. Texts of diffs may have been left out.
  virtual void add(const v1::ResultBatch &Batch) = 0;
  virtual void add(const v1::NativeTiming &Timing) = 0;

  /// Carrying out what it gives and asking again ends in an empty follow-up
  /// after a few rounds.
  virtual FollowUp followUp() const = 0;

  /// The whole report but for `run` and `partial`.
  virtual v1::Report report() const = 0;
};

} // namespace regbench

#endif
