// One side's cost on one case, and the table that names its rows.

#ifndef REGBENCH_WORKERS_AGENT_MEASUREMENT_H
#define REGBENCH_WORKERS_AGENT_MEASUREMENT_H

#include "regbench/v1/diff.pb.h"
#include "workers/probe/Probe.h"

#include "llvm/ADT/StringMap.h"

#include <optional>

namespace regbench {

struct Measurement {
  /// By the number that a RowNumbers gave.
  std::vector<std::pair<uint32_t, uint64_t>> Rows;
  uint64_t PeakBytes = 0;
  std::chrono::microseconds CpuTime{};
  std::string OutcomeDigest;
  /// As Execution::Entered.
  std::string Entered;
  /// Set under layout 0, if both sides had this outcome.
  std::optional<v1::CodeQuality> Quality;
  /// For a check: it fails on the base too.
  bool FailsOnBase = false;
  /// Whether it comes from the store.
  bool Reused = false;
};

/// Numbers row names as they are added to a batch's list.
class RowNumbers {
public:
  explicit RowNumbers(google::protobuf::RepeatedPtrField<std::string> &Names)
      : Names(Names) {}

  uint32_t operator[](llvm::StringRef Name);
  const google::protobuf::RepeatedPtrField<std::string> &names() const {
    return Names;
  }

private:
  google::protobuf::RepeatedPtrField<std::string> &Names;
  llvm::StringMap<uint32_t> Numbers;
};

Measurement measurementOf(const Execution &Run, RowNumbers &Numbers);

} // namespace regbench

#endif
