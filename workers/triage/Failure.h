// Says how a run failed, in words that are the same for every case it hits.

#ifndef REGBENCH_WORKERS_TRIAGE_FAILURE_H
#define REGBENCH_WORKERS_TRIAGE_FAILURE_H

#include "regbench/v1/diff.pb.h"
#include "workers/probe/Outcome.h"

#include <optional>

namespace regbench::triage {

struct Failure {
  v1::DiffKind Kind = v1::DIFF_KIND_ERROR;
  /// The first cause, without addresses, positions and names of functions.
  std::string Message;
  /// Empty if it is not known.
  std::string Pass;
  std::string Function;
  /// Every complaint of the compiler, in order.
  std::vector<std::string> Complaints;

  /// Message, followed by the verifier's other complaints.
  std::string summary() const;

  /// Whether this failure of the base leaves nothing to blame on the head's
  /// \p Other: it has the same cause, or it ends the run at another point, so
  /// that nothing shows that the base would get past \p Other.
  bool masks(const Failure &Other) const;

  bool hasCauseOf(const Failure &Other) const {
    return Kind == Other.Kind && Message == Other.Message;
  }
};

/// Nothing if the run succeeded.
std::optional<Failure> failureOf(const Outcome &Run);

} // namespace regbench::triage

#endif
