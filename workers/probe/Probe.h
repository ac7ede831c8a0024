// Runs a compiler on one case at a time, and gives its output and its cost.

#ifndef REGBENCH_WORKERS_PROBE_PROBE_H
#define REGBENCH_WORKERS_PROBE_PROBE_H

#include "regbench/v1/measurement.pb.h"
#include "support/Files.h"
#include "support/Rows.h"
#include "workers/probe/Outcome.h"
#include "workers/probe/RowProfile.h"

#include "llvm/ADT/ArrayRef.h"

#include <chrono>
#include <map>
#include <memory>
#include <stop_token>

namespace regbench {

struct Limits {
  std::chrono::milliseconds CpuTime = std::chrono::minutes(10);
  uint64_t MemoryBytes = uint64_t(8) << 30;

  /// How long a compiler that waits instead of working is given.
  std::chrono::milliseconds wallTime() const { return 6 * CpuTime; }
};

struct Invocation {
  /// Without the program's name.
  std::vector<std::string> Args;
  std::vector<std::string> Environment;
  /// In a sandbox, it has to be the same for all the runs of a probe.
  Path Folder;
  /// Relative to the folder. Empty for no input.
  std::string StdinFile;
  /// Picks where the heap and the stack are.
  unsigned Layout = 0;
  Limits Limit;
  /// Run the compiler as it is, and measure only its CPU time.
  bool Native = false;
  /// Skip a machine verifier pass if, since the function was last verified, no
  /// pass has reported a change and no traced instruction has run. It applies
  /// only to a translated run under the legacy pass manager.
  bool SkipsRedundantVerification = false;
  /// Selects among ProbeOptions::Aliases.
  std::string Target;
};

struct Execution {
  /// Its Files are left empty.
  Outcome Result;
  /// By pass, with the rows of support/Rows.h. Empty unless the compiler exited
  /// and all of its work was counted.
  Costs Rows;
  /// Why a compiler that exited could not be counted.
  v1::SkipReason Uncounted = v1::SKIP_REASON_UNSPECIFIED;
  /// Of ProbeOptions::ProfiledRow.
  RowProfile Profile;
  /// A bit for each of ProbeOptions::Traced, the lowest of a byte first, which
  /// is set if it was executed. Empty if Rows is.
  std::string Entered;
  /// As Entered, but also for a run that crashed or could not be counted to its
  /// end.
  std::string PartiallyEntered;
  /// The rows in which a traced instruction was executed.
  std::vector<std::string> TracedRows;
  uint64_t PeakBytes = 0;
  std::chrono::microseconds CpuTime{};
};

struct ProbeOptions {
  Path Compiler;
  v1::Counter Counter = v1::COUNTER_TRANSLATED_INSTRUCTIONS;
  /// A row in which to count each call and block. It needs the translating
  /// counter.
  std::string ProfiledRow;
  /// The addresses of instructions in a program that is not
  /// position-independent, in rising order. It needs the translating counter,
  /// and they have to outlive the probe. If there are too many, none is traced.
  llvm::ArrayRef<uint64_t> Traced;
  /// Each case runs the program's static initializers, and not its main.
  bool OnlyInitializers = false;
  /// Enables Invocation::SkipsRedundantVerification. Its hook changes the
  /// counts.
  bool FiltersVerifier = false;
  /// Applied to the names of rows. They have to outlive the probe.
  const PassAliases *Aliases = nullptr;
};

/// Used by one thread, which has to outlive it. No case affects a later one.
class Probe {
public:
  static std::unique_ptr<Probe> create(const ProbeOptions &Options);

  virtual ~Probe() = default;

  /// A compiler that crashes, hangs or runs out of memory is a result.
  virtual llvm::Expected<Execution> run(const Invocation &What,
                                        const std::stop_token &Stop) = 0;
};

/// What this machine can measure in, with the best counter first.
const std::vector<v1::Environment> &availableEnvironments();

} // namespace regbench

#endif
