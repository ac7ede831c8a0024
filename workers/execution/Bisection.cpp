#include "workers/execution/Bisection.h"

#include "support/Error.h"
#include "workers/execution/Splicer.h"

using namespace llvm;

namespace regbench::execution {

Expected<size_t> findFirstFailure(size_t Count,
                                  function_ref<Expected<bool>(size_t)> Fails) {
  size_t PassingCount = 0;
  while (Count - PassingCount > 1) {
    const size_t Middle = PassingCount + (Count - PassingCount) / 2;
    ASSIGN_OR_RETURN(const bool IsFailure, Fails(Middle));
    (IsFailure ? Count : PassingCount) = Middle;
  }
  return PassingCount;
}

Expected<bool> Bisection::fails(ArrayRef<Path> Selected) {
  RETURN_IF_ERROR(Runner.link(Selected));
  ASSIGN_OR_RETURN(const ProgramRun Run, Runner.run(CpuLimit));
  return !Run.behavesAs(Reference);
}

std::vector<Path> Bisection::selectObjects(size_t HeadCount) const {
  std::vector<Path> Selected = Objects.Base;
  std::copy_n(Objects.Head.begin(), HeadCount, Selected.begin());
  return Selected;
}

Expected<size_t> Bisection::findUnit() {
  std::vector<size_t> Changed;
  for (size_t Index = 0; Index < Objects.Base.size(); ++Index)
    if (Objects.Base[Index] != Objects.Head[Index])
      Changed.push_back(Index);
  ASSIGN_OR_RETURN(const size_t Index,
                   findFirstFailure(Changed.size(), [&](size_t Count) {
                     return fails(selectObjects(Changed[Count]));
                   }));
  return Changed[Index];
}

Expected<Culprit> Bisection::findFunction(size_t Unit, StringRef BaseAssembly,
                                          StringRef HeadAssembly) {
  const Splicer Functions(BaseAssembly, HeadAssembly);
  const std::vector<std::string> Changed = Functions.findChangedFunctions();
  const auto FailsWith = [&](ArrayRef<std::string> Names,
                             size_t HeadCount) -> Expected<bool> {
    std::vector<Path> Selected = selectObjects(HeadCount);
    ASSIGN_OR_RETURN(Selected[Unit], Runner.assemble(Functions.splice(Names)));
    return fails(Selected);
  };
  const auto FailsWithFirst = [&](size_t Count) {
    return FailsWith(ArrayRef(Changed).take_front(Count), Unit);
  };
  // The spliced file has to reproduce the behavior of both sides.
  ASSIGN_OR_RETURN(const bool FailsWithNone, FailsWithFirst(0));
  ASSIGN_OR_RETURN(const bool FailsWithAll, FailsWithFirst(Changed.size()));
  if (Changed.empty() || FailsWithNone || !FailsWithAll)
    return Culprit();
  ASSIGN_OR_RETURN(const size_t Index,
                   findFirstFailure(Changed.size(), FailsWithFirst));
  ASSIGN_OR_RETURN(const bool FailsAlone, FailsWith(Changed[Index], 0));
  return Culprit{Changed[Index], FailsAlone};
}

} // namespace regbench::execution
