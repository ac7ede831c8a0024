#include "workers/agent/reduce/Interestingness.h"

#include "support/Bytes.h"
#include "support/DiffKinds.h"
#include "workers/triage/Classifier.h"
#include "workers/triage/Failure.h"
#include "workers/triage/FirstPass.h"
#include "workers/triage/Reruns.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regbench {
namespace {

constexpr const char *CandidateFile = "regbench-candidate";
constexpr size_t MaxSuspectCount = 50;

Error writeCandidate(const CaseExecutor &Executor, StringRef Module) {
  const Path File = Executor.getDirectory() / CandidateFile;
  // The last compiler that ran could have left a link under this name.
  RETURN_IF_ERROR(removeAll(File));
  return writeFile(File, Module);
}

/// The function that a stack dump names, under either pass manager.
std::string findCrashedFunction(StringRef Stderr) {
  SmallVector<StringRef> Match;
  return Regex("Running pass .* on function ('@|\")([^'\"]+)", Regex::Newline)
                 .match(Stderr, &Match)
             ? Match[2].str()
             : "";
}

/// The head fails in the same pass with the same message, and the base
/// succeeds.
class FailureTest final : public InterestingnessTest {
public:
  FailureTest(CaseExecutor &Executor, v1::Side Version, StandaloneCase &Case)
      : InterestingnessTest(Executor, Version, Case) {}

private:
  Error initialize(const v1::ReduceTask &Task) override {
    const v1::Diff &Diff = Task.diff();
    if (Diff.kind() == v1::DIFF_KIND_TIMEOUT ||
        Diff.kind() == v1::DIFF_KIND_MEMORY) {
      ASSIGN_OR_RETURN(const Execution Base, runCandidate({.Native = true}));
      Limit = computeLimits(Base.CpuTime, Base.PeakBytes);
      HasFixedLimit = true;
    }
    for (const bool HasVerifier : {false, true}) {
      if (!HasVerifier && Diff.kind() == v1::DIFF_KIND_VERIFIER)
        continue;
      if (HasVerifier && !is_contained(Case.Args.Head, "-verify-machineinstrs"))
        for (const v1::Side Side : BothSides)
          Case.Args[Side].emplace_back("-verify-machineinstrs");
      for (const BuildConfig Each :
           {BuildConfig::Timed, BuildConfig::Checked}) {
        if (Each == BuildConfig::Checked && !Executor.getSession().Checked.Head)
          continue;
        Config = Each;
        ASSIGN_OR_RETURN(const bool IsReproduced, reproduceFailure(Diff));
        if (IsReproduced)
          return Error::success();
      }
    }
    return inputError("the failure does not reproduce with the input on "
                      "standard input and the first layout: " +
                      Diff.message());
  }

  Expected<bool> reproduceFailure(const v1::Diff &Diff) {
    ASSIGN_OR_RETURN(const Execution Head,
                     runCandidate({.Side = v1::SIDE_HEAD, .Native = true}));
    const std::optional<triage::Failure> Failed =
        triage::failureOf(Head.Result);
    if (!Failed || Failed->Kind != Diff.kind() ||
        !Diff.message().starts_with(toText(Failed->Message)))
      return false;
    Cause = *Failed;
    if (!HasFixedLimit)
      Limit.CpuTime = computeLimits(Head.CpuTime, 0).CpuTime;
    Goal = describe(Cause.Kind).Name.str() +
           (Cause.Pass.empty() ? "" : " at " + Cause.Pass) + ": " +
           Cause.Message;
    for (const std::string &Name :
         {Cause.Function, findCrashedFunction(Head.Result.Stderr)})
      if (!Name.empty())
        Suspects.push_back(Name);
    return true;
  }

  Expected<bool> showsFinding(PerSide<Outcome> &Outcomes) override {
    ASSIGN_OR_RETURN(Execution Head,
                     runCandidate({.Side = v1::SIDE_HEAD, .Native = true}));
    const std::optional<triage::Failure> Failed =
        triage::failureOf(Head.Result);
    if (!Failed || !Failed->hasCauseOf(Cause) || Failed->Pass != Cause.Pass)
      return false;
    ASSIGN_OR_RETURN(Execution Base, runCandidate({.Native = true}));
    Outcomes = {std::move(Base.Result), std::move(Head.Result)};
    return Outcomes.Base.succeeded();
  }

  triage::Failure Cause;
  bool HasFixedLimit = false;
};

/// Both sides succeed, and a function differs as seriously, from the same pass.
class DifferenceTest final : public InterestingnessTest, Rerunner {
public:
  DifferenceTest(CaseExecutor &Executor, v1::Side Version, StandaloneCase &Case)
      : InterestingnessTest(Executor, Version, Case) {}

private:
  Error initialize(const v1::ReduceTask &Task) override {
    Kind = Task.diff().kind();
    FirstPass = Task.diff().first_pass();
    Goal = describe(Kind).Name.str() +
           (FirstPass.empty() ? " diff" : " diff, first after " + FirstPass);
    ComparesOutputs = true;
    if (triage::optionValue(Case.Args.Head, "filetype"))
      for (const v1::Side Side : BothSides)
        Case.Args[Side].emplace_back("-filetype=asm");

    auto Functions = to_vector(make_pointer_range(Task.diff().functions()));
    std::ranges::stable_sort(
        Functions, {}, [](const v1::FunctionDiff *Function) {
          return std::pair(rankOf(Function->kind()),
                           Function->head_quality().instructions());
        });
    for (const v1::FunctionDiff *Function :
         ArrayRef(Functions).take_front(MaxSuspectCount))
      Suspects.push_back(Function->function());
    return Error::success();
  }

  Expected<bool> showsFinding(PerSide<Outcome> &Outcomes) override {
    ASSIGN_OR_RETURN(auto Runs, runBothSides());
    if (!Runs)
      return false;
    Outcomes = {std::move(Runs->Base.Result), std::move(Runs->Head.Result)};
    if (Outcomes.Base == Outcomes.Head)
      return false;
    for (const OutputDifference &Each :
         Executor.getSession().Triager->listDifferences(
             Executor.getCase().target(), Outcomes.Base, Outcomes.Head)) {
      if (rankOf(Each.Kind) > rankOf(Kind) ||
          (!FirstPass.empty() && Each.Function.empty()))
        continue;
      if (FirstPass.empty())
        return true;
      ASSIGN_OR_RETURN(const auto First,
                       triage::findFirstPass(*this, Each.Function));
      if (First && toText(First->Pass) == FirstPass)
        return true;
    }
    return false;
  }

  std::vector<std::string> arguments(v1::Side Side) const override {
    return Case.Args[Side];
  }

  Expected<Outcome> run(v1::Side Side, ArrayRef<std::string> Args,
                        unsigned) override {
    ASSIGN_OR_RETURN(Execution Run,
                     runCandidate({.Side = Side, .Args = Args.vec()}));
    return std::move(Run.Result);
  }

  v1::DiffKind Kind = v1::DIFF_KIND_CODEGEN;
  std::string FirstPass;
};

/// A pass keeps half of its relative slowdown, by more than layout can explain.
class SlowdownTest final : public InterestingnessTest {
public:
  SlowdownTest(CaseExecutor &Executor, v1::Side Version, StandaloneCase &Case)
      : InterestingnessTest(Executor, Version, Case) {}

private:
  Error initialize(const v1::ReduceTask &Task) override {
    constexpr double SufficientIncrease = 1000;
    Pass = Task.slower_pass();
    if (Executor.getSession().Environment.counter() == v1::COUNTER_CPU_TIME)
      return inputError("CPU time is too noisy to reduce a slowdown; run with "
                        "--counter translated");
    PerSide<double> Cost{};
    std::map<std::string, double> Increases;
    for (const v1::Side Side : BothSides) {
      ASSIGN_OR_RETURN(Execution Run,
                       runCandidate({.Side = Side, .ProfiledRow = Pass}));
      if (Run.Rows.empty())
        return inputError(
            Executor.getCase().name() +
            " cannot be counted on both sides; choose a case that was timed");
      Cost[Side] = Run.Rows[Pass];
      for (const auto &[Name, Count] : Run.Profile.InputFunctions)
        Increases[Name] += Side == v1::SIDE_HEAD ? Count : -double(Count);
    }
    if (Cost.Head <= Cost.Base)
      return inputError("'" + Pass + "' is not slower on " +
                        Executor.getCase().name() +
                        "; `regbench explain` lists the cases on which it is");
    // A pass that the branch adds has no cost on the base.
    MinRatio = Cost.Base ? (Cost.Head - Cost.Base) / Cost.Base / 2 : 0;
    MinIncrease = std::min((Cost.Head - Cost.Base) / 2, SufficientIncrease);
    Goal =
        formatv("a slowdown of {0} by at least {1:F1}% and {2:F0} instructions",
                Pass, 100 * MinRatio, MinIncrease);
    append_range(Suspects, make_first_range(Increases));
    std::ranges::stable_sort(
        Suspects, std::greater(),
        [&](const std::string &Name) { return Increases[Name]; });
    Suspects.resize(std::min(Suspects.size(), MaxSuspectCount));
    return Error::success();
  }

  Expected<bool> showsFinding(PerSide<Outcome> &Outcomes) override {
    ASSIGN_OR_RETURN(auto Runs, runBothSides());
    if (!Runs || Runs->Base.Rows.empty() || Runs->Head.Rows.empty())
      return false;
    const PerSide<double> Cost{double(Runs->Base.Rows[Pass]),
                               double(Runs->Head.Rows[Pass])};
    Outcomes = {std::move(Runs->Base.Result), std::move(Runs->Head.Result)};
    return Cost.Head - Cost.Base >= std::max(MinIncrease, MinRatio * Cost.Base);
  }

  std::string Pass;
  double MinRatio = 0, MinIncrease = 0;
};

} // namespace

Expected<std::unique_ptr<InterestingnessTest>>
InterestingnessTest::create(CaseExecutor &Executor, v1::Side Version,
                            StandaloneCase &Case, const v1::ReduceTask &Task) {
  std::unique_ptr<InterestingnessTest> Test;
  const v1::DiffKind Kind = Task.diff().kind();
  if (Task.has_slower_pass())
    Test = std::make_unique<SlowdownTest>(Executor, Version, Case);
  else if (is_contained({v1::DIFF_KIND_CRASH, v1::DIFF_KIND_VERIFIER,
                         v1::DIFF_KIND_ERROR, v1::DIFF_KIND_TIMEOUT,
                         v1::DIFF_KIND_MEMORY},
                        Kind))
    Test = std::make_unique<FailureTest>(Executor, Version, Case);
  else if (triage::isCodeKind(Kind) || isLiveInsOnly(Kind) ||
           is_contained({v1::DIFF_KIND_UNWIND, v1::DIFF_KIND_COMMENTS}, Kind))
    Test = std::make_unique<DifferenceTest>(Executor, Version, Case);
  else
    return inputError(
        "a diff of kind " + describe(Kind).Name +
        " cannot be reduced; `regbench reproduce` gives its input and outputs");
  RETURN_IF_ERROR(writeCandidate(Executor, Case.Module));
  RETURN_IF_ERROR(Test->initialize(Task));
  return Test;
}

Expected<std::optional<PerSide<Outcome>>>
InterestingnessTest::evaluate(StringRef Module) {
  RETURN_IF_ERROR(writeCandidate(Executor, Module));
  PerSide<Outcome> Outcomes;
  ASSIGN_OR_RETURN(const bool IsInteresting, showsFinding(Outcomes));
  return IsInteresting ? std::optional(std::move(Outcomes)) : std::nullopt;
}

Expected<std::optional<PerSide<Execution>>>
InterestingnessTest::runBothSides() {
  PerSide<Execution> Runs;
  for (const v1::Side Side : BothSides) {
    ASSIGN_OR_RETURN(Runs[Side], runCandidate({.Side = Side}));
    if (!Runs[Side].Result.succeeded())
      return std::nullopt;
    Limit = relaxLimits(computeLimits(Runs.Base.CpuTime, Runs.Base.PeakBytes));
  }
  return Runs;
}

Expected<Execution>
InterestingnessTest::runCandidate(ExecutionRequest Request) {
  Request.Config = Config;
  Request.InputVersion = Version;
  Request.Limit = Limit;
  Request.StdinFile = CandidateFile;
  if (!Request.Args)
    Request.Args = Case.Args[Request.Side];
  return Executor.executeCase(Request);
}

} // namespace regbench
