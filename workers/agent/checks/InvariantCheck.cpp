#include "support/DiffKinds.h"
#include "support/Error.h"
#include "workers/agent/checks/Checks.h"
#include "workers/triage/Description.h"
#include "workers/triage/Failure.h"
#include "workers/triage/Reruns.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regbench {
namespace {

using triage::Failure;

void addCoverage(const Measurement &Passed, v1::CaseResult &Result) {
  Result.set_check_fails_on_base(Result.check_fails_on_base() ||
                                 Passed.FailsOnBase);
  std::string &Lines = *Result.mutable_executed_lines();
  Lines.resize(std::max(Lines.size(), Passed.Entered.size()));
  for (const auto &[Index, Bits] : enumerate(Passed.Entered))
    Lines[Index] |= Bits;
  for (const uint32_t Row : make_first_range(Passed.Rows))
    if (!is_contained(Result.changed_rows(), Row))
      Result.add_changed_rows(Row);
}

/// Whether \p Stderr has the failure of an assertion on a changed line.
bool failsChangedAssertion(StringRef Stderr, ArrayRef<SourceEdit> Edits) {
  const StringRef Before = Stderr.take_front(Stderr.find(": Assertion `"));
  return Before.size() < Stderr.size() &&
         any_of(
             Edits,
             [&](const SourceEdit &Edit) {
               StringRef Position = Before.rsplit(Edit.File + ":").second;
               uint32_t Line = 0;
               return !Position.consumeInteger(10, Line) &&
                      Edit.Lines.contains(Line);
             });
}

/// The check of one version of a test.
class InvariantCheck {
public:
  InvariantCheck(const CheckInput &Input, v1::Side Version, RowNumbers &Numbers,
                 v1::CaseResult &Result)
      : Input(Input), S(Input.Executor.getSession()), Version(Version),
        Numbers(Numbers), Result(Result) {}

  /// Nothing if it records a finding, or has no result that may be stored.
  Expected<std::optional<Measurement>> run() {
    // checkLitTest reports an input that cannot be prepared.
    if (Error E = Input.Executor.stageInput(Version).takeError()) {
      RETURN_IF_ERROR(handleErrors(std::move(E), [](const InputError &) {}));
      return std::nullopt;
    }
    const bool AddsVerifier = !S.Suites.Submission.no_verify() &&
                              !triage::optionValue(Input.Executor.getArguments(
                                                       v1::SIDE_HEAD, Version),
                                                   "verify-machineinstrs");
    if (!AddsVerifier && !S.Checked.Head)
      return Measurement();
    ASSIGN_OR_RETURN(std::optional<Measurement> Passed, runHead(AddsVerifier));
    if (!Passed || !Passed->FailsOnBase || !AddsVerifier || !S.Checked.Head)
      return Passed;
    // The verifier's failure on both sides hides the assertions after it.
    ASSIGN_OR_RETURN(Passed, runHead(/*WithVerifier=*/false));
    if (Passed)
      Passed->FailsOnBase = true;
    return Passed;
  }

private:
  /// A pass can change a function and report no change. The next verifier pass
  /// that runs then finds the fault, unless it has been undone.
  bool needsEveryVerifierPass() const {
    // The trace shows where changed code runs, unless the sides differ only in
    // their flags.
    const bool HasUntracedChange =
        S.Trace.Addresses.empty() &&
        (S.Checked.Head ||
         S.Compilers.Base->info().digest() !=
             S.Compilers.Head->info().digest() ||
         S.Environment.counter() != v1::COUNTER_TRANSLATED_INSTRUCTIONS);
    return HasUntracedChange || Result.has_diff() || !Input.Base ||
           Input.Executor.getCase().edited() ||
           S.Suites.Submission.verify_all();
  }

  Expected<Execution> execute(v1::Side Side, BuildConfig Config,
                              bool WithVerifier) const {
    std::vector<std::string> Args = Input.Executor.getArguments(Side, Version);
    if (WithVerifier)
      Args.emplace_back("-verify-machineinstrs");
    const bool IsCheckedHead =
        Side == v1::SIDE_HEAD && Config == BuildConfig::Checked;
    const bool IsTraced = IsCheckedHead && !S.Trace.Addresses.empty();
    const bool SkipsVerifier = IsCheckedHead && !needsEveryVerifierPass();
    return Input.Executor.executeCase(
        {.Side = Side,
         .Config = Config,
         .InputVersion = Version,
         .Native = !IsTraced && !SkipsVerifier,
         .SkipsRedundantVerification = SkipsVerifier,
         .Limit = relaxLimits(Input.Limit),
         .Args = std::move(Args)});
  }

  Expected<std::optional<Failure>>
  findFailure(v1::Side Side, BuildConfig Config, bool WithVerifier) const {
    ASSIGN_OR_RETURN(const Execution Run, execute(Side, Config, WithVerifier));
    return triage::failureOf(Run.Result);
  }

  /// The checked base is built only if the timed compilers cannot decide.
  Expected<bool> failsOnBase(const Failure &OnHead, bool WithVerifier) const {
    ASSIGN_OR_RETURN(
        std::optional<Failure> OnBase,
        findFailure(v1::SIDE_BASE, BuildConfig::Timed, WithVerifier));
    // The base may be unable to parse an input of the branch.
    if (OnBase && OnBase->Kind == v1::DIFF_KIND_ERROR &&
        Version == v1::SIDE_HEAD && !OnBase->hasCauseOf(OnHead))
      return false;
    if (OnBase && OnBase->masks(OnHead))
      return true;
    if (!S.Checked.Base)
      return false;
    ASSIGN_OR_RETURN(
        const auto OnTimedHead,
        findFailure(v1::SIDE_HEAD, BuildConfig::Timed, WithVerifier));
    if (OnTimedHead)
      return false;
    ASSIGN_OR_RETURN(
        OnBase, findFailure(v1::SIDE_BASE, BuildConfig::Checked, WithVerifier));
    return OnBase && OnBase->masks(OnHead);
  }

  Expected<std::optional<Measurement>> runHead(bool WithVerifier) {
    ASSIGN_OR_RETURN(
        const Execution Run,
        execute(v1::SIDE_HEAD, BuildConfig::Checked, WithVerifier));
    Measurement Passed;
    Passed.Entered.resize(divideCeil(S.Trace.LineCount, 8));
    for (const auto &[Index, Line] : enumerate(S.Trace.LineIndexes))
      if (Run.PartiallyEntered[Index / 8] >> Index % 8 & 1)
        Passed.Entered[Line / 8] |= 1 << Line % 8;
    for (const std::string &Row : Run.TracedRows)
      Passed.Rows.emplace_back(Numbers[Row], 0);

    addCoverage(Passed, Result);

    const std::optional<Failure> Failed = triage::failureOf(Run.Result);
    const bool IsAbnormal = Failed && (Failed->Kind == v1::DIFF_KIND_CRASH ||
                                       Failed->Kind == v1::DIFF_KIND_VERIFIER);
    if (Failed && (Run.Result.How == Ending::TimedOut ||
                   Run.Result.How == Ending::OutOfMemory)) {
      Result.set_check_fails_on_base(true);
      return std::nullopt;
    }
    // The other checks judge an error message, and a failure that a test
    // expects.
    if (!IsAbnormal || (Input.Executor.getCase().expects_failure() &&
                        Input.Head.How == Ending::Signalled))
      return Passed;
    if (!failsChangedAssertion(Run.Result.Stderr, S.Edits)) {
      ASSIGN_OR_RETURN(Passed.FailsOnBase, failsOnBase(*Failed, WithVerifier));
    }
    if (Passed.FailsOnBase)
      return Passed;
    // An assertion explains a crash of the timed head.
    if (rankOf(Failed->Kind) <= rankOf(Result.diff().kind())) {
      Result.mutable_diff()->clear_first_pass_text();
      triage::describeFailure(*Failed, Run.Result.Stderr,
                              *Result.mutable_diff());
    }
    return std::nullopt;
  }

  const CheckInput &Input;
  const Session &S;
  const v1::Side Version;
  RowNumbers &Numbers;
  v1::CaseResult &Result;
};

} // namespace

Error checkInvariants(const CheckInput &Input, RowNumbers &Numbers,
                      MeasurementStore::Entries &New, v1::CaseResult &Result) {
  const v1::Case &Case = Input.Executor.getCase();
  const Session &S = Input.Executor.getSession();
  const bool IsBranchTest = Case.edited() || Case.head_only();
  const bool MayRunChange =
      S.ChecksEveryCase || (S.SidesDiffer && !Result.unaffected());
  if ((!MayRunChange && !IsBranchTest) ||
      (!S.Checked.Head && S.Suites.Submission.no_verify()) ||
      Input.Head.How == Ending::TimedOut ||
      Input.Head.How == Ending::OutOfMemory)
    return Error::success();
  Result.set_checked(true);

  for (const v1::Side Version : BothSides) {
    if (Version != Input.HeadVersion &&
        !(Version == v1::SIDE_HEAD && Case.edited()))
      continue;
    // The digest of a case covers only its common version.
    const bool IsCacheable =
        Version == Input.Executor.getCommonVersion() && S.CheckStore;
    std::optional<Measurement> Passed;
    if (IsCacheable)
      Passed = New.contains(Case.digest())
                   ? New[Case.digest()]
                   : S.CheckStore->find(Case.digest(), Numbers);
    if (!Passed) {
      ASSIGN_OR_RETURN(Passed,
                       InvariantCheck(Input, Version, Numbers, Result).run());
      if (Passed && IsCacheable)
        New[Case.digest()] = *Passed;
    }
    if (Passed)
      addCoverage(*Passed, Result);
  }
  return Error::success();
}

} // namespace regbench
