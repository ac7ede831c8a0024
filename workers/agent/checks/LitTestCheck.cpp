#include "support/Bytes.h"
#include "support/DiffKinds.h"
#include "support/Error.h"
#include "workers/agent/checks/Checks.h"
#include "workers/triage/Description.h"
#include "workers/triage/Failure.h"

using namespace llvm;

namespace regbench {
namespace {

struct TestRun {
  v1::TestCheck Check;
  Outcome Llc;
};

/// Runs the version of the test that \p Side has, with that side's llc.
Expected<TestRun> runTest(const CheckInput &Input, v1::Side Side) {
  CaseExecutor &Executor = Input.Executor;
  TestRun Run;
  RETURN_IF_ERROR(handleErrors(Executor.stageInput(Side).takeError(),
                               [&](const InputError &E) {
                                 Run.Check.set_status(v1::CHECK_STATUS_FAILS);
                                 Run.Check.set_message(toText(E.message()));
                               }));
  if (Run.Check.status())
    return Run;
  // An edited input can be much larger than the one that set the limit.
  ExecutionRequest Request{.Side = Side,
                           .InputVersion = Side,
                           .Native = true,
                           .Limit = relaxLimits(Input.Limit)};
  ASSIGN_OR_RETURN(Execution Llc, Executor.executeCase(Request));
  if (Llc.Result.How == Ending::Exited && !Llc.Result.succeeded() &&
      Executor.getSession().hasAssertionsEverywhere()) {
    Request.Config = BuildConfig::Checked;
    ASSIGN_OR_RETURN(Llc, Executor.executeCase(Request));
  }
  Run.Llc = std::move(Llc.Result);
  ASSIGN_OR_RETURN(Run.Check, Executor.runTestCommands(Side, Run.Llc));
  return Run;
}

/// The line of \p Message that says what is wrong.
std::string findErrorLine(StringRef Message) {
  const size_t Position = Message.find("error: ");
  if (Position != StringRef::npos)
    Message = Message.substr(Message.rfind('\n', Position) + 1);
  return toText(Message.ltrim().split('\n').first.take_front(300));
}

} // namespace

Error checkLitTest(const CheckInput &Input, v1::CaseResult &Result) {
  const v1::Case &Case = Input.Executor.getCase();
  const bool IsBranchTest = Case.edited() || Case.head_only();
  if (!IsBranchTest && !Result.has_diff())
    return Error::success();

  if (Input.Head.How == Ending::TimedOut ||
      Input.Head.How == Ending::OutOfMemory)
    return Error::success();
  // Only a difference in output comes with the outputs that the test reads.
  const bool IsRecorded = !IsBranchTest && Input.Head.succeeded() &&
                          !describe(Result.diff().kind()).IsFailure;
  TestRun Head, Base;
  RETURN_IF_ERROR(
      IsRecorded ? Input.Executor.runTestCommands(v1::SIDE_HEAD, Input.Head)
                       .moveInto(Head.Check)
                 : runTest(Input, v1::SIDE_HEAD).moveInto(Head));
  if (Head.Check.status() == v1::CHECK_STATUS_FAILS && Input.Base) {
    RETURN_IF_ERROR(
        IsRecorded ? Input.Executor.runTestCommands(v1::SIDE_BASE, *Input.Base)
                         .moveInto(Base.Check)
                   : runTest(Input, v1::SIDE_BASE).moveInto(Base));
    if (Base.Check.status() == v1::CHECK_STATUS_FAILS)
      Head.Check.set_status(v1::CHECK_STATUS_FAILS_ON_BASE_TOO);
  }

  if (IsBranchTest && Head.Check.status() == v1::CHECK_STATUS_FAILS) {
    const auto Failed =
        Case.expects_failure() ? std::nullopt : triage::failureOf(Head.Llc);
    if (Failed && Failed->Kind != v1::DIFF_KIND_ERROR) {
      if (isMoreSerious(Failed->Kind, Result))
        triage::describeFailure(*Failed, Head.Llc.Stderr,
                                *Result.mutable_diff());
    } else if (Case.head_only() ||
               isMoreSerious(v1::DIFF_KIND_TEST_FAILURE, Result)) {
      v1::Diff &Diff = *Result.mutable_diff();
      const StringRef Log = Failed ? Head.Llc.Stderr : Head.Check.message();
      const std::string FirstPass = Diff.first_pass();
      triage::describeFailure(
          {v1::DIFF_KIND_TEST_FAILURE, findErrorLine(Log), FirstPass}, Log,
          Diff);
    }
  }
  if (Result.has_diff())
    *Result.mutable_diff()->mutable_check() = std::move(Head.Check);
  return Error::success();
}

} // namespace regbench
