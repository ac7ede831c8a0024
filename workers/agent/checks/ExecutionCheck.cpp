// Links a program from each side's code, runs both, and bisects a difference.

#include "workers/agent/checks/ExecutionCheck.h"

#include "support/Arguments.h"
#include "support/Bytes.h"
#include "support/Error.h"
#include "support/FileSets.h"
#include "workers/agent/checks/Checks.h"
#include "workers/execution/Bisection.h"
#include "workers/execution/InstructionCounts.h"
#include "workers/triage/Description.h"
#include "workers/triage/Failure.h"
#include "workers/triage/Reruns.h"

#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace std::chrono;
using namespace regbench::execution;

namespace regbench {
namespace {

constexpr seconds BaseCpuLimit(60);
/// A head hangs if it exceeds a floor plus this multiple of the base's time.
constexpr unsigned HangFactor = 20;
constexpr seconds HangFloor(1);
/// Before a hang is reported, it has to exceed this multiple of that limit.
constexpr unsigned ConfirmationFactor = 3;

/// An InputError of any method means that the program cannot be built.
class ProgramCheck {
public:
  static Expected<ProgramCheck> create(Bench &Workbench, const v1::Case &Case,
                                       v1::Recipe &Recipe,
                                       const std::stop_token &Stop) {
    const CrossTarget *Target = findCrossTarget(Case.target());
    if (!Target || !Recipe.ParseFromString(Case.recipe()))
      return failure("the recipe of " + Case.name() + " is malformed");
    ASSIGN_OR_RETURN(ProgramRunner Runner,
                     ProgramRunner::create(*Target, Recipe.executable(), Stop));
    ProgramCheck Check(Workbench, Recipe.executable(), std::move(Runner), Stop);
    RETURN_IF_ERROR(Check.compileObjects());
    return Check;
  }

  Error check(v1::CaseResult &Result) {
    ASSIGN_OR_RETURN(const ProgramRun Base,
                     runSide(v1::SIDE_BASE, BaseCpuLimit));
    if (!Base.succeeded())
      return skip(v1::SKIP_REASON_BASE_PROGRAM_FAILS,
                  "it " + Base.describeTermination(), Result);
    const seconds CpuLimit =
        HangFloor + floor<seconds>(HangFactor * Base.Status.CpuTime);
    ASSIGN_OR_RETURN(const ProgramRun Head,
                     runSide(v1::SIDE_HEAD, ConfirmationFactor * CpuLimit));
    if (Head.behavesAs(Base))
      return count(Result);

    for (unsigned Repeat = 0; Repeat < 2; ++Repeat) {
      ASSIGN_OR_RETURN(const ProgramRun Again,
                       runSide(v1::SIDE_BASE, BaseCpuLimit));
      if (!Again.behavesAs(Base) || Objects.Base == Objects.Head)
        return skip(v1::SKIP_REASON_BASE_PROGRAM_FAILS,
                    "its output varies from run to run", Result);
    }
    v1::Diff &Diff = *Result.mutable_diff();
    const triage::Failure Symptom{
        v1::DIFF_KIND_MISCOMPILE,
        Head.succeeded() ? "the program prints other output"
                         : "the program " + Head.describeTermination()};
    triage::describeFailure(Symptom, Head.Stderr, Diff);
    triage::addTextDiff("the program's output", Base.Stdout, Head.Stdout, Diff);
    return handleErrors(bisect({Runner, Objects, Base, CpuLimit}, Diff),
                        [&](const InputError &E) {
                          *Diff.mutable_message() +=
                              "; bisection stopped: " + toText(E.message());
                        });
  }

  Expected<v1::FileSet> reproduce() {
    v1::FileSet Files;
    for (const v1::Side Side : BothSides) {
      const std::string Name = Side == v1::SIDE_BASE ? "base" : "head";
      ASSIGN_OR_RETURN(ProgramRun Run, runSide(Side, seconds(10)));
      ASSIGN_OR_RETURN(std::string Binary, readFile(Runner.getProgramPath()));
      addFile(Files, Name + "/program", std::move(Binary), /*Executable=*/true);
      addFile(Files, Name + "/input", Program.input());
      addFile(Files, Name + "/run.sh",
              "#!/bin/sh\ncd \"$(dirname \"$0\")\" && exec " +
                  shellQuote(Runner.getCommandLine()) + " <input\n",
              /*Executable=*/true);
      addFile(Files, Name + ".stdout", std::move(Run.Stdout));
      addFile(Files, Name + ".stderr", std::move(Run.Stderr));
    }
    return Files;
  }

  /// Set by check().
  std::optional<MiscompiledFunction> Miscompiled;

private:
  ProgramCheck(Bench &Workbench, const v1::Recipe::Executable &Program,
               ProgramRunner Runner, std::stop_token Stop)
      : Workbench(Workbench), Program(Program), Runner(std::move(Runner)),
        Stop(std::move(Stop)) {}

  static Error skip(v1::SkipReason Reason, const std::string &Detail,
                    v1::CaseResult &Result) {
    Result.set_not_run_code(Reason);
    Result.set_detail(Detail);
    return Error::success();
  }

  Expected<PerSide<std::string>> compileUnit(CaseExecutor &Executor,
                                             StringRef FileType) const {
    RETURN_IF_ERROR(Executor.stageInput(v1::SIDE_BASE).takeError());
    PerSide<std::string> Outputs;
    Limits Limit;
    for (const v1::Side Side : BothSides) {
      std::vector<std::string> Args =
          Executor.getArguments(Side, v1::SIDE_BASE);
      Args.push_back("-filetype=" + FileType.str());
      ASSIGN_OR_RETURN(Execution Run,
                       Executor.executeCase({.Side = Side,
                                             .Native = true,
                                             .AcceptsCachedRun = true,
                                             .Limit = Limit,
                                             .Args = Args}));
      if (const auto Failed = triage::failureOf(Run.Result))
        return inputError(Twine(Side == v1::SIDE_BASE ? "base" : "head") +
                          ", " + Executor.getCase().file() + ": " +
                          toText(Failed->Message));
      Limit.CpuTime = computeLimits(Run.CpuTime, 0).CpuTime;
      Outputs[Side] = std::move(Run.Result.Stdout);
    }
    return Outputs;
  }

  Error compileObjects() {
    for (const v1::Case &Unit : Program.units()) {
      CaseExecutor Executor(Workbench, Unit, Stop);
      ASSIGN_OR_RETURN(const auto Outputs, compileUnit(Executor, "obj"));
      ASSIGN_OR_RETURN(Path Object, Runner.addObject(Outputs.Base));
      Objects.Base.push_back(Object);
      if (Outputs.Head != Outputs.Base)
        RETURN_IF_ERROR(Runner.addObject(Outputs.Head).moveInto(Object));
      Objects.Head.push_back(Object);
    }
    return Error::success();
  }

  Expected<ProgramRun> runSide(v1::Side Side, seconds CpuLimit) {
    RETURN_IF_ERROR(Runner.link(Objects[Side]));
    return Runner.run(CpuLimit);
  }

  Error count(v1::CaseResult &Result) {
    PerSide<InstructionCounts> Counts;
    for (const v1::Side Side : BothSides) {
      RETURN_IF_ERROR(Runner.link(Objects[Side]));
      ASSIGN_OR_RETURN(Counts[Side], countInstructions(Runner, BaseCpuLimit));
      if (Counts[Side].empty())
        return skip(v1::SKIP_REASON_PROGRAM_NOT_COUNTED,
                    "both sides behave alike, but one fails with qemu's plugin",
                    Result);
    }
    *Result.mutable_executed_instructions() = compareCounts(Counts);
    return Error::success();
  }

  Error bisect(Bisection Search, v1::Diff &Diff) {
    std::string &Message = *Diff.mutable_message();
    ASSIGN_OR_RETURN(const size_t Index, Search.findUnit());
    const v1::Case &Unit = Program.units(Index);
    const std::string File = Path(Unit.file()).stem();
    Message += "; bisected to " + File;

    CaseExecutor Executor(Workbench, Unit, Stop);
    ASSIGN_OR_RETURN(const auto Assembly, compileUnit(Executor, "asm"));
    ASSIGN_OR_RETURN(const Culprit Function,
                     Search.findFunction(Index, Assembly.Base, Assembly.Head));
    if (Function.Name.empty())
      return Error::success();
    Message += ", function " + toText(demangle(Function.Name).substr(0, 200)) +
               (Function.FailsAlone ? "" : " together with other functions");
    v1::FunctionDiff &Listed = *Diff.add_functions();
    Listed.set_function(toText(Function.Name));
    Listed.set_kind(v1::DIFF_KIND_MISCOMPILE);
    Miscompiled = {
        Unit,
        Function.Name,
        {triage::findFunctionText(Assembly.Base, Function.Name).str(),
         triage::findFunctionText(Assembly.Head, Function.Name).str()}};
    triage::addTextDiff(File, Miscompiled->Assembly.Base,
                        Miscompiled->Assembly.Head, Diff);

    ConfigRerunner Reruns(Executor, BuildConfig::Timed, v1::SIDE_BASE,
                          Limits());
    ASSIGN_OR_RETURN(const auto First,
                     triage::findFirstPass(Reruns, Function.Name));
    if (First)
      triage::describeDivergence(*First, Diff);
    return Error::success();
  }

  Bench &Workbench;
  const v1::Recipe::Executable &Program;
  ProgramRunner Runner;
  std::stop_token Stop;
  PerSide<std::vector<Path>> Objects;
};

} // namespace

Error checkExecution(Bench &Workbench, const v1::Case &Case,
                     v1::CaseResult &Result, const std::stop_token &Stop) {
  v1::Recipe Recipe;
  Expected<ProgramCheck> Check =
      ProgramCheck::create(Workbench, Case, Recipe, Stop);
  return handleErrors(Check ? Check->check(Result) : Check.takeError(),
                      [&](const InputError &E) {
                        Result.set_not_run_code(
                            v1::SKIP_REASON_PROGRAM_NOT_BUILT);
                        Result.set_detail(toText(E.message().substr(0, 300)));
                      });
}

Expected<MiscompiledFunction>
findMiscompiledFunction(Bench &Workbench, const v1::Case &Case,
                        const std::stop_token &Stop) {
  v1::Recipe Recipe;
  ASSIGN_OR_RETURN(ProgramCheck Check,
                   ProgramCheck::create(Workbench, Case, Recipe, Stop));
  v1::CaseResult Result;
  RETURN_IF_ERROR(Check.check(Result));
  if (!Check.Miscompiled)
    return inputError("bisection finds no miscompiled function in " +
                      Case.name() +
                      "; `regbench reproduce` gives both programs");
  return std::move(*Check.Miscompiled);
}

Expected<v1::FileSet> reproduceExecution(Bench &Workbench, const v1::Case &Case,
                                         const std::stop_token &Stop) {
  v1::Recipe Recipe;
  ASSIGN_OR_RETURN(ProgramCheck Check,
                   ProgramCheck::create(Workbench, Case, Recipe, Stop));
  return Check.reproduce();
}

} // namespace regbench
