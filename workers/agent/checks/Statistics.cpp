#include "workers/agent/checks/Statistics.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "workers/suites/programs/CrossTargets.h"
#include "workers/triage/Classifier.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench {

/// Counters need a base with assertions. A larger one is built only on request.
constexpr unsigned MaxUnitsWithoutRequest = 16;
constexpr size_t MaxCounters = 10000;
constexpr size_t MaxNameBytes = 200;
constexpr const char *OutputFile = "regbench-statistics.out";
constexpr const char *StatisticsFile = "regbench-statistics.stats";

static bool needsStatistics(const CheckInput &Input,
                            const v1::CaseResult &Result) {
  const Session &S = Input.Executor.getSession();
  const v1::ToolchainInfo &Toolchain = S.Suites.Toolchain;
  if (!Input.succeedsOnCommonInput() ||
      !(Toolchain.assertion_units() ||
        (Toolchain.base().assertions() && Toolchain.head().assertions())))
    return false;
  if (S.Suites.Submission.stats())
    return true;
  if (Toolchain.assertion_units() &&
      Toolchain.compiled_units() > MaxUnitsWithoutRequest)
    return false;
  return triage::isCodeKind(Result.diff().kind()) ||
         (Input.Executor.getCase().sample() &&
          any_of(S.Edits, std::mem_fn(&SourceEdit::ChangesStatistics)));
}

/// The JSON that llc writes, or nothing if it fails.
static Expected<std::optional<std::string>> runLlc(const CheckInput &Input,
                                                   v1::Side Side) {
  CaseExecutor &Executor = Input.Executor;
  RETURN_IF_ERROR(Executor.stageInput(v1::SIDE_BASE).takeError());
  std::vector<std::string> Args = Executor.getArguments(Side, v1::SIDE_BASE);
  append_values(Args, "-o", OutputFile);
  // -stats prints nothing if the Support library lacks assertions, as it does
  // in an overlay. -save-stats works there, but is new in LLVM 22.
  if (getMaxBitcodeVersion(Executor.getSession().Suites.Toolchain) >= 22)
    Args.emplace_back("-save-stats");
  else
    append_values(Args, "-stats", "-stats-json", "-info-output-file",
                  StatisticsFile);
  ASSIGN_OR_RETURN(const Execution Run,
                   Executor.executeCase({.Side = Side,
                                         .Config = BuildConfig::Checked,
                                         .Native = true,
                                         .Limit = relaxLimits(Input.Limit),
                                         .Args = std::move(Args)}));
  const auto Json =
      expectedToOptional(readFile(Executor.getDirectory() / StatisticsFile));
  for (const char *Name : {OutputFile, StatisticsFile})
    RETURN_IF_ERROR(removeAll(Executor.getDirectory() / Name));
  return Run.Result.succeeded() ? Json : std::nullopt;
}

Error StatisticSums::gather(const CheckInput &Input, v1::CaseResult &Result) {
  if (!needsStatistics(Input, Result))
    return Error::success();
  PerSide<std::optional<std::string>> Json;
  for (const v1::Side Side : {v1::SIDE_HEAD, v1::SIDE_BASE}) {
    ASSIGN_OR_RETURN(Json[Side], runLlc(Input, Side));
    if (!Json[Side])
      return Error::success();
  }
  Result.set_has_statistics(true);
  TargetSums &Sums = Targets[Input.Executor.getCase().target()];
  Sums.Carrier = &Result;
  // Each counter has a line, and two counters can have one name.
  for (const v1::Side Side : BothSides)
    for (const StringRef Line : split(*Json[Side], '\n')) {
      const auto [Name, Value] = Line.trim("\t\", ").rsplit("\": ");
      if (uint64_t Count = 0;
          !Value.getAsInteger(10, Count) && Sums.Counters.size() < MaxCounters)
        Sums.Counters[toText(Name.take_front(MaxNameBytes))][Side] += Count;
    }
  return Error::success();
}

void StatisticSums::addToResults() const {
  for (const TargetSums &Sums : make_second_range(Targets))
    for (const auto &[Name, Counts] : Sums.Counters) {
      v1::Statistic &Counter = *Sums.Carrier->add_statistics();
      Counter.set_name(Name);
      Counter.set_base(Counts.Base);
      Counter.set_head(Counts.Head);
    }
}

} // namespace regbench
