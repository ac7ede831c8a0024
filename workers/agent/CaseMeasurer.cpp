#include "workers/agent/CaseMeasurer.h"

#include "support/Bytes.h"
#include "support/Configs.h"
#include "support/Error.h"
#include "workers/agent/checks/Checks.h"
#include "workers/agent/checks/ExecutionCheck.h"
#include "workers/triage/Description.h"
#include "workers/triage/Failure.h"

using namespace llvm;

namespace regbench {

using Pair = CaseMeasurer::Pair;

/// Both sides under layout 0.
struct CaseMeasurer::Trial {
  Pair Measured;
  /// Has only its outcome if the base's measurement is a stored one.
  Execution Base;
  /// Empty if the base's run stands for both.
  std::optional<Execution> OwnHead;
  v1::Side HeadVersion = v1::SIDE_BASE;

  const Execution &head() const { return OwnHead ? *OwnHead : Base; }
  bool agree() const {
    return head().Result.How == Ending::Exited &&
           Measured.Base.OutcomeDigest == Measured.Head.OutcomeDigest;
  }
};

static std::string firstLine(StringRef Text) {
  return toText(Text.ltrim().split('\n').first.take_front(300));
}

/// Why the two runs' costs cannot be compared. Unspecified if they can.
static v1::SkipReason whyUntimed(const v1::Case &Case, const Execution &Base,
                                 const Execution &Head) {
  const bool BaseFails = !Base.Result.succeeded();
  if (BaseFails != !Head.Result.succeeded())
    return v1::SKIP_REASON_FAILS_ON_ONE_SIDE;
  if (BaseFails && (!Case.expects_failure() || Base.Result != Head.Result ||
                    Base.Result.How != Ending::Exited))
    return Case.expects_failure() ? v1::SKIP_REASON_FAILS_AS_EXPECTED
                                  : v1::SKIP_REASON_FAILS_ON_BOTH_SIDES;
  return Base.Uncounted ? Base.Uncounted : Head.Uncounted;
}

std::string getMeasurementKey(const v1::Case &Case, unsigned Layout) {
  return Case.digest() + "/" + std::to_string(Layout);
}

std::optional<Measurement> CaseMeasurer::stored(v1::Side Side,
                                                unsigned Layout) const {
  if (!S.Stores[Side])
    return std::nullopt;
  // RUN lines that differ only in their checks are one command.
  const auto Twin = Batch.New[Side].find(getMeasurementKey(Case, Layout));
  if (Twin == Batch.New[Side].end())
    return S.Stores[Side]->find(getMeasurementKey(Case, Layout), Batch.Numbers);
  Measurement Again = Twin->second;
  Again.Reused = true;
  return Again;
}

/// Only successes are kept, so a stored side is known to have succeeded.
void CaseMeasurer::keep(v1::Side Side, unsigned Layout, const Execution &Run,
                        const Measurement &Measured) {
  if (!Measured.Reused && Run.Result.succeeded() && !Run.Rows.empty())
    Batch.New[Side].emplace(getMeasurementKey(Case, Layout), Measured);
}

/// False if the input cannot be prepared, which the result then says.
Expected<bool> CaseMeasurer::stage() {
  RETURN_IF_ERROR(handleErrors(
      Executor.stageInput(Executor.getCommonVersion()).takeError(),
      [&](const InputError &E) {
        Result.set_not_run_code(v1::SKIP_REASON_PREPARATION_FAILED);
        Result.set_detail(firstLine(E.message()));
      }));
  return !Result.not_run_code();
}

Error CaseMeasurer::runChecks(const Outcome *Base, const Outcome &Head,
                              v1::Side HeadVersion, bool HasKnownOutput) {
  const CheckInput Input{Executor, Base, Head, HeadVersion, Limit};
  if (!HasKnownOutput)
    RETURN_IF_ERROR(checkOutput(Input, Result));
  RETURN_IF_ERROR(
      checkInvariants(Input, Batch.Numbers, Batch.NewChecks, Result));
  RETURN_IF_ERROR(Batch.Statistics.gather(Input, Result));
  RETURN_IF_ERROR(
      checkDebugVariance(Input, Batch.Numbers, Batch.NewChecks, Result));
  return checkLitTest(Input, Result);
}

Error CaseMeasurer::runAddedTest() {
  ASSIGN_OR_RETURN(const bool IsStaged, stage());
  // Beside prebuilt compilers, the tools that prepare an input can be of
  // another
  // version, so their failure is the test's only in an overlay.
  if (!IsStaged)
    return S.Suites.Toolchain.kind() == v1::BUILD_KIND_OVERLAY
               ? runChecks(nullptr, Outcome(), v1::SIDE_HEAD,
                           /*HasKnownOutput=*/true)
               : Error::success();
  Result.set_untimed_code(v1::SKIP_REASON_ADDED_BY_BRANCH);
  ASSIGN_OR_RETURN(const Execution Head,
                   Executor.executeCase(
                       {.Side = v1::SIDE_HEAD, .InputVersion = v1::SIDE_HEAD}));
  return runChecks(nullptr, Head.Result, v1::SIDE_HEAD,
                   /*HasKnownOutput=*/false);
}

/// Notes in the result whether the head would do just what the base did.
Error CaseMeasurer::checkReach(const Measurement &Base) {
  if (!S.Changes)
    return Error::success();
  ASSIGN_OR_RETURN(const bool Unaffected,
                   S.Changes->isUnaffected(Base.Entered, *S.Compilers.Base,
                                           Workbench.folder(), Stop));
  Result.set_unaffected(Unaffected);
  return Error::success();
}

/// Whether the sides agree on an outcome that has been examined before. If so,
/// the result gets its code quality.
bool CaseMeasurer::recallQuality(const Pair &Sides) {
  const auto &Quality =
      Sides.Head.Quality ? Sides.Head.Quality : Sides.Base.Quality;
  if (!Quality || Sides.Base.OutcomeDigest != Sides.Head.OutcomeDigest)
    return false;
  *Result.mutable_base_quality() = *Quality;
  *Result.mutable_head_quality() = *Quality;
  return true;
}

Error CaseMeasurer::runBase(Trial &Both) {
  ASSIGN_OR_RETURN(Both.Base, Executor.executeCase({}));
  Both.Measured.Base = measurementOf(Both.Base, Batch.Numbers);
  return Error::success();
}

Expected<CaseMeasurer::Trial>
CaseMeasurer::runSides(const std::optional<Measurement> &KnownBase) {
  Trial Both;
  Pair &Measured = Both.Measured;
  if (KnownBase) {
    Measured.Base = *KnownBase;
  } else {
    RETURN_IF_ERROR(runBase(Both));
    RETURN_IF_ERROR(checkReach(Measured.Base));
  }
  if (Both.Base.Result.How == Ending::Exited)
    Limit = computeLimits(Measured.Base.CpuTime, Measured.Base.PeakBytes);
  if (Result.unaffected()) {
    Measured.Head = Measured.Base;
    return Both;
  }
  ASSIGN_OR_RETURN(Both.OwnHead,
                   Executor.executeHead(Both.Base.Result.succeeded(), Limit,
                                        Both.HeadVersion));
  Measured.Head = measurementOf(*Both.OwnHead, Batch.Numbers);
  // The store has no outputs, but an equal digest means the head's is the same.
  if (KnownBase && Both.agree())
    Both.Base.Result = Both.head().Result;
  else if (KnownBase)
    RETURN_IF_ERROR(runBase(Both));
  return Both;
}

/// Triages the outputs, keeps the measurements, and says if they are untimed.
Error CaseMeasurer::conclude(Trial &Both) {
  const Execution &Base = Both.Base, &Head = Both.head();
  Pair &Measured = Both.Measured;
  RETURN_IF_ERROR(runChecks(&Base.Result, Head.Result, Both.HeadVersion,
                            Both.agree() && recallQuality(Measured)));
  if (Both.agree() && !Result.has_diff())
    Measured.Base.Quality = Measured.Head.Quality = Result.head_quality();
  keep(v1::SIDE_BASE, 0, Base, Measured.Base);
  if (Both.HeadVersion != v1::SIDE_BASE) {
    Result.set_untimed_code(v1::SKIP_REASON_INPUTS_DIFFER);
    return Error::success();
  }
  if (Both.OwnHead)
    keep(v1::SIDE_HEAD, 0, Head, Measured.Head);
  Result.set_untimed_code(whyUntimed(Case, Base, Head));
  if (Result.untimed_code())
    Result.set_detail(firstLine(Head.Result.succeeded() ? Base.Result.Stderr
                                                        : Head.Result.Stderr));
  return Error::success();
}

Expected<Pair> CaseMeasurer::measureAndTriage() {
  std::optional<Measurement> Known = stored(v1::SIDE_BASE, 0);
  if (Known) {
    RETURN_IF_ERROR(checkReach(*Known));
    const auto Head = Result.unaffected() ? Known : stored(v1::SIDE_HEAD, 0);
    if (Head && recallQuality({*Known, *Head})) {
      Limit = computeLimits(Known->CpuTime, Known->PeakBytes);
      // Only successes are stored, and the checks that remain read no output.
      const Outcome Success;
      RETURN_IF_ERROR(
          runChecks(&Success, Success, v1::SIDE_BASE, /*HasKnownOutput=*/true));
      return Pair{*Known, *Head};
    }
    // Running the base gives the code quality that the store lacks.
    if (Result.unaffected())
      Known.reset();
  }
  ASSIGN_OR_RETURN(const bool Staged, stage());
  if (!Staged)
    return Pair{};
  ASSIGN_OR_RETURN(Trial Both, runSides(Known));
  RETURN_IF_ERROR(conclude(Both));
  return std::move(Both.Measured);
}

Expected<Pair> CaseMeasurer::measureAgain(unsigned Layout) {
  Pair Measured;
  PerSide<Execution> Runs;
  for (const v1::Side Side : BothSides) {
    if (std::optional<Measurement> Known = stored(Side, Layout)) {
      Measured[Side] = std::move(*Known);
    } else {
      ASSIGN_OR_RETURN(Runs[Side],
                       Executor.executeCase(
                           {.Side = Side, .Layout = Layout, .Limit = Limit}));
      Measured[Side] = measurementOf(Runs[Side], Batch.Numbers);
      keep(Side, Layout, Runs[Side], Measured[Side]);
    }
    Limit = computeLimits(Measured.Base.CpuTime, Measured.Base.PeakBytes);
  }
  Result.set_untimed_code(whyUntimed(Case, Runs.Base, Runs.Head));
  if (auto Failed = triage::failureOf(Runs.Head.Result);
      Failed && Runs.Base.Result.succeeded() &&
      isMoreSerious(Failed->Kind, Result)) {
    Failed->Message += " (only with other memory addresses)";
    triage::describeFailure(*Failed, Runs.Head.Result.Stderr,
                            *Result.mutable_diff());
  }
  return Measured;
}

Expected<std::vector<Pair>> CaseMeasurer::measure(ArrayRef<uint32_t> Layouts) {
  std::vector<Pair> Pairs;
  if (Case.head_only() || Case.executes()) {
    RETURN_IF_ERROR(Case.executes()
                        ? checkExecution(Workbench, Case, Result, Stop)
                        : runAddedTest());
    return Pairs;
  }
  for (const uint32_t Layout : Layouts) {
    ASSIGN_OR_RETURN(Pairs.emplace_back(),
                     Layout ? measureAgain(Layout) : measureAndTriage());
    if (!Result.untimed_code() && !Result.not_run_code()) {
      if (Case.output_only())
        Result.set_untimed_code(Case.suite() == ExecutionSuiteName
                                    ? v1::SKIP_REASON_ONLY_FOR_EXECUTION
                                    : v1::SKIP_REASON_OUTSIDE_SAMPLE);
      else if (S.Suites.Toolchain.baseline().unoptimized())
        Result.set_untimed_code(v1::SKIP_REASON_UNOPTIMIZED_BUILD);
    }
    if (Result.untimed_code() || Result.not_run_code())
      return std::vector<Pair>();
  }
  return Pairs;
}

} // namespace regbench
