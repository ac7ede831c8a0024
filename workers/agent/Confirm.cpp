// Times cases natively, to confirm what the counts say.

#include "support/Error.h"
#include "workers/agent/CaseExecutor.h"
#include "workers/agent/Tasks.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace std::chrono;

namespace regbench {

/// Rounds take these layouts in turn, so that no one layout decides.
constexpr unsigned TimedLayouts = 4;

/// No round starts after this long, once MinRounds are done.
constexpr seconds TimeBudget(15);
constexpr unsigned MinRounds = 3;

Expected<v1::NativeTiming> confirm(Bench &Place, const v1::Task &Task,
                                   const BuildProgress &Progress,
                                   const std::stop_token &Stop) {
  const auto Deadline = steady_clock::now() + TimeBudget;
  const unsigned RoundCount = Task.confirm().rounds();
  const size_t CaseCount = Task.cases_size();
  // By round, then by case.
  std::vector<std::vector<PerSide<duration<double>>>> Times;
  std::vector<bool> Failed(CaseCount);
  for (unsigned Round = 0;
       Round < RoundCount &&
       (Round < MinRounds || steady_clock::now() < Deadline);
       ++Round) {
    Times.emplace_back(CaseCount);
    for (const auto &[Index, Case] : enumerate(Task.cases())) {
      Progress("", Round * CaseCount + Index, RoundCount * CaseCount);
      CaseExecutor Executor(Place, Case, Stop);
      // The side that runs second finds the caches warm, so they take turns.
      for (const size_t Turn : {Round + Index, Round + Index + 1}) {
        const v1::Side Side = BothSides[Turn % 2];
        ASSIGN_OR_RETURN(const Execution Run,
                         Executor.executeCase({.Side = Side,
                                               .Layout = Round % TimedLayouts,
                                               .Native = true}));
        Times.back()[Index][Side] = Run.CpuTime;
        if (Run.Result.How != Ending::Exited ||
            (!Run.Result.succeeded() && !Case.expects_failure()))
          Failed[Index] = true;
      }
    }
  }

  // A case that fails in any round is left out of all of them.
  v1::NativeTiming Timing;
  Timing.set_cases(count(Failed, false));
  for (const auto &Round : Times) {
    PerSide<duration<double>> Sums{};
    for (size_t Index = 0; Index < CaseCount; ++Index)
      for (const v1::Side Side : BothSides)
        if (!Failed[Index])
          Sums[Side] += Round[Index][Side];
    Timing.add_base_seconds(Sums.Base.count());
    Timing.add_head_seconds(Sums.Head.count());
  }
  return Timing;
}

} // namespace regbench
