// Decides what a branch did to one case's output, and why.

#ifndef REGBENCH_WORKERS_TRIAGE_TRIAGE_H
#define REGBENCH_WORKERS_TRIAGE_TRIAGE_H

#include "regbench/v1/case.pb.h"
#include "regbench/v1/diff.pb.h"
#include "regbench/v1/submission.pb.h"
#include "workers/probe/Outcome.h"
#include "workers/toolchain/Compiler.h"

#include <memory>
#include <optional>

namespace regbench {

/// Runs the case in hand again, uncounted.
class Rerunner {
public:
  virtual ~Rerunner() = default;

  /// The llc arguments that \p Side runs with, without the program's name.
  virtual std::vector<std::string> arguments(v1::Side Side) const = 0;

  /// Runs \p Side with \p Args in place of those. Layout 0 is the one that was
  /// measured; each other one moves the heap, the stack and static data.
  virtual llvm::Expected<Outcome>
  run(v1::Side Side, llvm::ArrayRef<std::string> Args, unsigned Layout) = 0;
};

struct Finding {
  /// Set if the branch changes the outcome. Its `check` is left unset.
  std::optional<v1::Diff> Diff;
  /// The outputs differ, but the base's own output varies too.
  bool VariesOnBase = false;
  /// The head's output varies, too rarely to tell whether the base's does.
  bool VariesOnHead = false;
  /// Summed over all functions. Left empty where the output is not assembly.
  v1::CodeQuality BaseQuality;
  v1::CodeQuality HeadQuality;
};

/// A part in which two outputs differ.
struct OutputDifference {
  v1::DiffKind Kind;
  /// Empty outside functions.
  std::string Function;
};

/// Triage for one pair of compilers. Any thread may call it.
class Triage {
public:
  static std::unique_ptr<Triage> create(std::shared_ptr<Compiler> Base,
                                        std::shared_ptr<Compiler> Head,
                                        bool VerifiesDiffs);

  virtual ~Triage() = default;

  /// What built compilers have to have as their companion.
  static llvm::StringRef companionSource();

  /// Compares the two outcomes of \p Case. \p Base is null for a test that the
  /// branch adds. With equal outcomes it reruns nothing. With VerifiesDiffs, a
  /// head whose output differs also goes through the machine verifier.
  virtual llvm::Expected<Finding> examine(const v1::Case &Case,
                                          const Outcome *Base,
                                          const Outcome &Head,
                                          Rerunner &Again) = 0;

  /// Classifies the differences of two outcomes, with no rerun.
  virtual std::vector<OutputDifference>
  listDifferences(llvm::StringRef Target, const Outcome &Base,
                  const Outcome &Head) = 0;
};

} // namespace regbench

#endif
