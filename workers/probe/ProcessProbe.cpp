// The probe for machines that the runtime does not support.

#include "support/Error.h"
#include "support/Process.h"
#include "support/Rows.h"
#include "workers/probe/Implementations.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace std::chrono;

namespace regbench {
namespace {

class ProcessProbe final : public Probe {
public:
  explicit ProcessProbe(Path Compiler) : Compiler(std::move(Compiler)) {}

  Expected<Execution> run(const Invocation &What,
                          const std::stop_token &Stop) override {
    const std::string Seconds =
        std::to_string(ceil<seconds>(What.Limit.CpuTime).count());
    Command Llc{.Args = {"prlimit", "--core=0", "--cpu=" + Seconds + ":",
                         "--data=" + std::to_string(What.Limit.MemoryBytes),
                         "--", Compiler},
                .Folder = What.Folder,
                .Environment = environmentFor(What),
                .InheritEnvironment = false,
                .View = viewOfProgram(Compiler),
                .Timeout = What.Limit.wallTime(),
                .Stop = Stop};
    Llc.View->Writable = {What.Folder};
    append_range(Llc.Args, What.Args);
    append_range(Llc.Environment, loaderEnvironment());
    if (!What.StdinFile.empty()) {
      ASSIGN_OR_RETURN(Llc.Input, readFile(What.Folder / What.StdinFile));
    }
    ASSIGN_OR_RETURN(CommandResult Ended, runCommand(Llc));

    Execution Run{.Result = {.Stdout = std::move(Ended.Stdout),
                             .Stderr = std::move(Ended.Stderr)},
                  .PeakBytes = Ended.Status.PeakResidentBytes,
                  .CpuTime = Ended.Status.CpuTime};
    setEnding(Run.Result, Ended.Status.Code, Ended.Status.Signal);
    if (Ended.TimedOut)
      Run.Result.How = Ending::TimedOut;
    if (Run.Result.How == Ending::Exited && !What.Native)
      Run.Rows.emplace(OutsidePassesRow, nanoseconds(Run.CpuTime).count());
    return Run;
  }

private:
  Path Compiler;
};

} // namespace

std::unique_ptr<Probe> createProcessProbe(const ProbeOptions &Options) {
  return std::make_unique<ProcessProbe>(Options.Compiler);
}

} // namespace regbench
