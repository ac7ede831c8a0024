// Finds the function that makes the head's program misbehave, by running
// programs that mix the two sides' code.

#ifndef REGBENCH_WORKERS_EXECUTION_BISECTION_H
#define REGBENCH_WORKERS_EXECUTION_BISECTION_H

#include "support/Sides.h"
#include "workers/execution/ProgramRunner.h"

namespace regbench::execution {

/// An index I below \p Count for which Fails(I) is false and Fails(I + 1) is
/// true. Fails(0) is taken to be false, and Fails(Count) to be true.
llvm::Expected<size_t>
findFirstFailure(size_t Count,
                 llvm::function_ref<llvm::Expected<bool>(size_t)> Fails);

struct Culprit {
  /// Empty if no function of the file reproduces the failure.
  std::string Name;
  /// Whether the base's program fails with only this function of the head.
  bool FailsAlone = false;
};

/// An InputError of a method means that a mixed program cannot be built.
class Bisection {
public:
  /// \p Objects has one name on both sides for an object that is equal, and not
  /// all are. The program of the base's objects behaves as \p Reference.
  Bisection(ProgramRunner &Runner, const PerSide<std::vector<Path>> &Objects,
            const ProgramRun &Reference, std::chrono::seconds CpuLimit)
      : Runner(Runner), Objects(Objects), Reference(Reference),
        CpuLimit(CpuLimit) {}

  /// The index of an object with which the failure starts.
  llvm::Expected<size_t> findUnit();

  /// Searches the assembly of the object that findUnit gave.
  llvm::Expected<Culprit> findFunction(size_t Unit,
                                       llvm::StringRef BaseAssembly,
                                       llvm::StringRef HeadAssembly);

private:
  llvm::Expected<bool> fails(llvm::ArrayRef<Path> Selected);
  /// The head's first \p HeadCount objects, and the base's other ones.
  std::vector<Path> selectObjects(size_t HeadCount) const;

  ProgramRunner &Runner;
  const PerSide<std::vector<Path>> &Objects;
  const ProgramRun &Reference;
  const std::chrono::seconds CpuLimit;
};

} // namespace regbench::execution

#endif
