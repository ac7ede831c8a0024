// Gathers what a user needs to repeat one case. Each side gets a folder with
// its input and its command, and the outputs go beside those.

#include "support/Bytes.h"
#include "support/Error.h"
#include "support/FileSets.h"
#include "support/Process.h"
#include "workers/agent/CaseExecutor.h"
#include "workers/agent/RunScript.h"
#include "workers/agent/Tasks.h"
#include "workers/agent/checks/ExecutionCheck.h"

#include <set>

using namespace llvm;

namespace regbench {

Expected<v1::FileSet> reproduce(Bench &Place, const v1::Task &Task,
                                const std::stop_token &Stop) {
  const v1::Case &Case = Task.cases(0);
  if (Case.executes())
    return reproduceExecution(Place, Case, Stop);
  CaseExecutor Executor(Place, Case, Stop);
  v1::FileSet Files;
  Files.set_tools_directory(toText(Place.session().Suites.Tools.string()));
  bool BaseSucceeded = false;
  Limits Limit;
  v1::Side Version = v1::SIDE_BASE;
  for (const v1::Side Side : ArrayRef(BothSides).drop_front(Case.head_only())) {
    const bool IsBase = Side == v1::SIDE_BASE;
    ASSIGN_OR_RETURN(Execution Run,
                     IsBase
                         ? Executor.executeCase({})
                         : Executor.executeHead(BaseSucceeded, Limit, Version));
    BaseSucceeded = Run.Result.succeeded();
    Limit = computeLimits(Run.CpuTime, Run.PeakBytes);

    const std::string Name = IsBase ? "base" : "head";
    ASSIGN_OR_RETURN(const StagedCase *Input, Executor.stageInput(Version));
    std::set Inputs(Input->InputFiles.begin(), Input->InputFiles.end());
    if (!Input->StdinFile.empty())
      Inputs.insert(Input->StdinFile);
    for (const std::string &File : Inputs)
      if (std::optional<std::string> Content =
              expectedToOptional(readFile(Place.folder() / File)))
        addFile(Files, Name + "/" + File, std::move(*Content));
    ASSIGN_OR_RETURN(const Path Llc, Place.session().Compilers[Side]->llc(0));
    StagedCase Command = *Input;
    Command.Args = Executor.getArguments(Side, Version);
    addFile(Files, Name + "/run.sh", createRunScript(Llc, Command),
            /*Executable=*/true);
    if (!IsBase)
      Files.set_head_llc(toText(Llc.string()));
    addFile(Files, Name + ".stdout", std::move(Run.Result.Stdout));
    addFile(Files, Name + ".stderr", std::move(Run.Result.Stderr));
    for (OutputFile &Output : Run.Result.Files)
      addFile(Files, Name + "." + Path(Output.Name).filename().string(),
              std::move(Output.Content));
  }
  return Files;
}

} // namespace regbench
