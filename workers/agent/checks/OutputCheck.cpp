#include "support/DiffKinds.h"
#include "support/Error.h"
#include "workers/agent/checks/Checks.h"

using namespace llvm;

namespace regbench {

std::vector<std::string> ConfigRerunner::arguments(v1::Side Side) const {
  return Executor.getArguments(Side, getVersion(Side));
}

Expected<Outcome> ConfigRerunner::run(v1::Side Side, ArrayRef<std::string> Args,
                                      unsigned Layout) {
  // A native run needs no warm translator, so a new layout costs it little.
  ASSIGN_OR_RETURN(Execution Run,
                   Executor.executeCase(
                       {.Side = Side,
                        .Config = Config,
                        .InputVersion = getVersion(Side),
                        .Layout = Layout,
                        .Native = Layout != 0 || Config == BuildConfig::Checked,
                        .AcceptsCachedRun = true,
                        .Limit = Limit,
                        .Args = Args.vec()}));
  return std::move(Run.Result);
}

namespace {

Error compareOutcomes(const CheckInput &Input, Rerunner &Reruns,
                      const Outcome *Base, const Outcome &Head,
                      v1::CaseResult &Result) {
  ASSIGN_OR_RETURN(Finding Found,
                   Input.Executor.getSession().Triager->examine(
                       Input.Executor.getCase(), Base, Head, Reruns));
  Result.set_varies_on_base(Result.varies_on_base() || Found.VariesOnBase);
  Result.set_varies_on_head(Result.varies_on_head() || Found.VariesOnHead);
  *Result.mutable_base_quality() = Found.BaseQuality;
  *Result.mutable_head_quality() = Found.HeadQuality;
  if (Found.Diff && isMoreSerious(Found.Diff->kind(), Result))
    *Result.mutable_diff() = std::move(*Found.Diff);
  return Error::success();
}

} // namespace

bool isMoreSerious(v1::DiffKind Kind, const v1::CaseResult &Result) {
  return rankOf(Kind) < rankOf(Result.diff().kind());
}

Error checkOutput(const CheckInput &Input, v1::CaseResult &Result) {
  // The release compilers reject a test's debugging options.
  const auto IsRejection = [](const Outcome &Run) {
    return Run.How == Ending::Exited && !Run.succeeded();
  };
  const bool NeedsAssertions =
      Input.Executor.getSession().hasAssertionsEverywhere() &&
      IsRejection(Input.Head) && (!Input.Base || IsRejection(*Input.Base));
  ConfigRerunner Reruns(Input.Executor,
                        NeedsAssertions ? BuildConfig::Checked
                                        : BuildConfig::Timed,
                        Input.HeadVersion, relaxLimits(Input.Limit));
  if (!NeedsAssertions)
    return compareOutcomes(Input, Reruns, Input.Base, Input.Head, Result);
  PerSide<Outcome> Outcomes;
  for (const v1::Side Side : ArrayRef(BothSides).drop_front(!Input.Base)) {
    ASSIGN_OR_RETURN(Outcomes[Side],
                     Reruns.run(Side, Reruns.arguments(Side), 0));
  }
  return compareOutcomes(Input, Reruns, Input.Base ? &Outcomes.Base : nullptr,
                         Outcomes.Head, Result);
}

} // namespace regbench
