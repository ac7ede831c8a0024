// Reduces the input of a finding to a small test.

#include "support/Bytes.h"
#include "support/FileSets.h"
#include "workers/agent/RunScript.h"
#include "workers/agent/Tasks.h"
#include "workers/agent/checks/ExecutionCheck.h"
#include "workers/agent/reduce/Interestingness.h"
#include "workers/agent/reduce/ReductionTools.h"

using namespace llvm;
using namespace std::chrono;

namespace regbench {
namespace {

constexpr size_t MaxPackedBytes = 2 << 20;
constexpr milliseconds CheckpointInterval(500);

size_t countLines(StringRef Text) { return Text.count('\n'); }

/// Adds the test, and a script for each side that runs it.
Error addTest(const Session &S, BuildConfig Config, const StandaloneCase &Case,
              std::string Test, v1::FileSet &Files) {
  addFile(Files, Case.getFileName(), std::move(Test));
  for (const auto &[Name, Content] : Case.OtherInputs)
    addFile(Files, Name, Content);
  for (const v1::Side Side : BothSides) {
    ASSIGN_OR_RETURN(const Path Llc, S.getCompiler(Side, Config).llc(0));
    addFile(Files, Side == v1::SIDE_BASE ? "base.sh" : "head.sh",
            createRunScript(Llc, {.Args = Case.Args[Side],
                                  .StdinFile = Case.getFileName(),
                                  .Environment = Case.Environment}),
            /*Executable=*/true);
  }
  return Error::success();
}

void setFiles(const v1::FileSet &Files, v1::Reduction &Result) {
  Result.set_line_count(countLines(Files.files(0).content()));
  Result.set_packed_files(pack(Files));
  if (Result.packed_files().size() > MaxPackedBytes)
    Result.clear_packed_files();
}

/// No smaller input is tried: a candidate could have undefined behaviour, which
/// would make any difference of the programs legitimate.
Expected<v1::Reduction> isolateMiscompile(Bench &Workbench,
                                          const v1::Case &Program,
                                          const ReductionTools &Tools,
                                          const std::stop_token &Stop) {
  ASSIGN_OR_RETURN(const MiscompiledFunction Function,
                   findMiscompiledFunction(Workbench, Program, Stop));
  CaseExecutor Executor(Workbench, Function.Unit, Stop);
  ASSIGN_OR_RETURN(const StandaloneCase Case,
                   StandaloneCase::load(Executor, v1::SIDE_BASE));
  ASSIGN_OR_RETURN(const auto Text,
                   Tools.disassemble(Case.Module, /*PreservesUseLists=*/false));
  ASSIGN_OR_RETURN(const auto Module,
                   Tools.extractFunction(Case.Module, Function.Name));
  if (!Text || !Module)
    return inputError("llvm-extract cannot extract " + toText(Function.Name) +
                      " from " + Function.Unit.file());

  v1::Reduction Result;
  Result.set_state(v1::REDUCTION_STATE_FINISHED);
  Result.set_goal(toText("a miscompile of " + Function.Name + " in " +
                         Function.Unit.file()));
  Result.set_original_line_count(countLines(*Text));
  v1::FileSet Files;
  RETURN_IF_ERROR(
      addTest(Workbench.session(), BuildConfig::Timed, Case,
              createTest(Case, removeComments(*Module, /*IsMir=*/false),
                         Result.goal(), /*NeedsAssertions=*/false, {}),
              Files));
  addFile(Files, "base.s", Function.Assembly.Base);
  addFile(Files, "head.s", Function.Assembly.Head);
  setFiles(Files, Result);
  return Result;
}

/// Keeps the smallest candidate that shows the finding.
class Reducer {
public:
  Reducer(const Session &S, const StandaloneCase &Case,
          InterestingnessTest &Test, const ReductionTools &Tools,
          const BuildProgress &Progress)
      : S(S), Case(Case), Test(Test), Tools(Tools), Progress(Progress) {}

  Expected<v1::Reduction> run(const v1::Reduction &Checkpoint,
                              steady_clock::time_point Deadline) {
    Result.set_goal(toText(Test.Goal));
    RETURN_IF_ERROR(findStart(Checkpoint, Deadline));
    if (Best.empty())
      return inputError("the input as text does not show " + Result.goal() +
                        " while the base compiles it; `regbench reproduce` "
                        "gives it as it is");
    const std::string Start = Best;
    ASSIGN_OR_RETURN(*Result.mutable_message(),
                     Tools.reduce(Case, Start, Deadline, [&](StringRef Module) {
                       return tryCandidate(Module);
                     }));
    RETURN_IF_ERROR(updateFiles());
    Result.set_state(Result.message().empty() ? v1::REDUCTION_STATE_FINISHED
                                              : v1::REDUCTION_STATE_STOPPED);
    return Result;
  }

private:
  /// One function spares llvm-reduce from copying and compiling the whole
  /// module for each of its first candidates.
  Error findStart(const v1::Reduction &Checkpoint,
                  steady_clock::time_point Deadline) {
    ASSIGN_OR_RETURN(
        auto Text, Tools.disassemble(Case.Module, /*PreservesUseLists=*/false));
    Result.set_original_line_count(countLines(Text.value_or("")));
    if (v1::FileSet Files;
        !Checkpoint.packed_files().empty() &&
        !errorToBool(unpack(Checkpoint.packed_files(), Files)) &&
        !Files.files().empty())
      RETURN_IF_ERROR(tryStart(Files.files(0).content()));
    for (const std::string &Function : Test.Suspects) {
      if (!Best.empty() || Case.IsMir || steady_clock::now() >= Deadline)
        break;
      ASSIGN_OR_RETURN(const auto Extracted,
                       Tools.extractFunction(Case.Module, Function));
      RETURN_IF_ERROR(tryStart(Extracted));
    }
    RETURN_IF_ERROR(tryStart(Text));
    if (Best.empty())
      RETURN_IF_ERROR(Tools.disassemble(Case.Module, /*PreservesUseLists=*/true)
                          .moveInto(Text));
    return tryStart(Text);
  }

  Error tryStart(const std::optional<std::string> &Module) {
    return Module && Best.empty() ? tryCandidate(*Module).takeError()
                                  : Error::success();
  }

  Expected<bool> tryCandidate(StringRef Given) {
    std::string Module = removeComments(Given, Case.IsMir);
    // llvm-reduce offers many candidates more than once.
    const auto [Entry, IsNew] = Verdicts.try_emplace(digestOf(Module));
    if (!IsNew)
      return Entry->second;
    Result.set_candidate_count(Verdicts.size());
    ASSIGN_OR_RETURN(auto Outcomes, Test.evaluate(Module));
    if (Outcomes &&
        (Best.empty() || std::pair(countLines(Module), Module.size()) <=
                             std::pair(countLines(Best), Best.size()))) {
      Best = std::move(Module);
      BestOutcomes = std::move(*Outcomes);
      AreFilesCurrent = false;
    }
    if (!Best.empty() && Progress.OnCheckpoint &&
        steady_clock::now() >= NextCheckpoint) {
      RETURN_IF_ERROR(updateFiles());
      Progress.OnCheckpoint(Result);
      NextCheckpoint = steady_clock::now() + CheckpointInterval;
    }
    return Entry->second = Outcomes.has_value();
  }

  Error updateFiles() {
    if (std::exchange(AreFilesCurrent, true))
      return Error::success();
    std::vector<std::string> Checks;
    if (Test.ComparesOutputs)
      Checks = createChecks(BestOutcomes.Base.Stdout, BestOutcomes.Head.Stdout);
    v1::FileSet Files;
    RETURN_IF_ERROR(
        addTest(S, Test.Config, Case,
                createTest(Case, Best, Result.goal(),
                           Test.Config == BuildConfig::Checked, Checks),
                Files));
    for (const v1::Side Side : BothSides) {
      const std::string Name = Side == v1::SIDE_BASE ? "base" : "head";
      addFile(Files, Name + ".stdout", BestOutcomes[Side].Stdout);
      addFile(Files, Name + ".stderr", BestOutcomes[Side].Stderr);
    }
    setFiles(Files, Result);
    return Error::success();
  }

  const Session &S;
  const StandaloneCase &Case;
  InterestingnessTest &Test;
  const ReductionTools &Tools;
  const BuildProgress &Progress;
  /// Whether a candidate is interesting, by its digest.
  StringMap<bool> Verdicts;
  std::string Best;
  PerSide<Outcome> BestOutcomes;
  bool AreFilesCurrent = false;
  steady_clock::time_point NextCheckpoint;
  v1::Reduction Result;
};

} // namespace

Expected<v1::Reduction> reduce(Bench &Workbench, const v1::Task &Task,
                               const BuildProgress &Progress,
                               const std::stop_token &Stop) {
  const v1::Case &Given = Task.cases(0);
  ASSIGN_OR_RETURN(const ReductionTools Tools,
                   ReductionTools::create(Workbench.session(), Stop));
  if (Given.executes())
    return isolateMiscompile(Workbench, Given, Tools, Stop);

  const auto Deadline =
      steady_clock::now() + seconds(Task.reduce().budget_seconds());
  CaseExecutor Executor(Workbench, Given, Stop);
  const auto ReduceVersion = [&](v1::Side Version) -> Expected<v1::Reduction> {
    ASSIGN_OR_RETURN(StandaloneCase Case,
                     StandaloneCase::load(Executor, Version));
    ASSIGN_OR_RETURN(
        const auto Test,
        InterestingnessTest::create(Executor, Version, Case, Task.reduce()));
    return Reducer(Workbench.session(), Case, *Test, Tools, Progress)
        .run(Task.reduce().checkpoint(), Deadline);
  };
  Expected<v1::Reduction> Result = ReduceVersion(Executor.getCommonVersion());
  // A finding can come from the head's version of an edited test.
  if (!Given.edited() || !Result.errorIsA<InputError>())
    return Result;
  consumeError(Result.takeError());
  return ReduceVersion(v1::SIDE_HEAD);
}

} // namespace regbench
