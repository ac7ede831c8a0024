// Finds the lines and functions of the compiler in which a pass's cost changed.

#include "support/Bytes.h"
#include "support/FunctionNames.h"
#include "workers/agent/CaseExecutor.h"
#include "workers/agent/Tasks.h"
#include "workers/explain/ProfileComparison.h"

using namespace llvm;

namespace regbench {

/// Sets Result.lines_problem if some or all lines are unavailable.
static Expected<PerSide<FunctionLines>>
findLines(const Session &S, const PerSide<RowProfile> &Profiles,
          const std::stop_token &Stop, v1::Explanation &Result) {
  if (!S.FindLines) {
    Result.set_lines_problem("the compilers are prebuilt");
    return PerSide<FunctionLines>();
  }
  const FunctionWeights Weights = weighFunctions(Profiles);
  ASSIGN_OR_RETURN(PerSide<FunctionLines> Lines, S.FindLines(Weights, Stop));
  for (const v1::Side Side : BothSides)
    for (const std::string &Name : Lines[Side].getMismatchedNames())
      if (Weights.contains(Name))
        Result.set_lines_problem(
            "the host compiler generates other code with line tables for " +
            toText(shortenFunctionName(Name)));
  return Lines;
}

Expected<v1::Explanation> explain(Bench &Workbench, const v1::Task &Task,
                                  const std::stop_token &Stop) {
  const v1::Case &Case = Task.cases(0);
  const std::string &Pass = Task.explain().pass();
  CaseExecutor Executor(Workbench, Case, Stop);
  PerSide<RowProfile> Profiles;
  for (const v1::Side Side : BothSides) {
    ASSIGN_OR_RETURN(
        Execution Run,
        Executor.executeCase({.Side = Side,
                              .InputVersion = Executor.getCommonVersion(),
                              .ProfiledRow = Pass}));
    if (Run.Rows.empty())
      return inputError(Case.name() + " cannot be counted on both sides; " +
                        "choose a case that was timed");
    Profiles[Side] = std::move(Run.Profile);
  }
  if (Profiles.Base.Counts.empty() && Profiles.Head.Counts.empty())
    return inputError("no function was counted in '" + Pass + "' on " +
                      Case.name() + "; choose a pass that runs on that case, " +
                      "on an x86-64 worker");

  v1::Explanation Result;
  Result.set_target(Case.target());
  Result.set_pass(Pass);
  Result.set_case_name(Case.name());
  const Session &S = Workbench.session();
  ASSIGN_OR_RETURN(const auto Lines, findLines(S, Profiles, Stop, Result));
  LineMap Sources(S.Suites.Sources);
  RETURN_IF_ERROR(compareProfiles(Profiles, Lines, Sources, Result));
  if (Result.lines().empty() && Result.lines_problem().empty() &&
      Result.base() != Result.head())
    Result.set_lines_problem(
        "the cost changed only in code that the branch does not recompile");
  return Result;
}

} // namespace regbench
