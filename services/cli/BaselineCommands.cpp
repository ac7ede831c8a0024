// The commands that manage cached baselines.

#include "services/cli/CommandSet.h"
#include "services/cli/Console.h"
#include "services/cli/Progress.h"
#include "services/cli/Session.h"
#include "services/cli/Signals.h"
#include "services/cli/submission/Revisions.h"
#include "services/render/Terminal.h"
#include "services/render/Words.h"
#include "support/Error.h"
#include "workers/agent/Session.h"
#include "workers/toolchain/baseline/CachedBaseline.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench::cli {

namespace {

class BaselineCommands : public CommandSet {
public:
  BaselineCommands(CLI::App &App, std::function<CommandOutcome()> &Slot)
      : CommandSet(Slot) {
    CLI::App &Baseline = *App.add_subcommand(
        "baseline", "Build and list the baselines of other LLVM versions");
    Baseline.require_subcommand(1);
    CLI::App &Build = command(Baseline, "build",
                              "Compile a commit once, for the branches near it",
                              [this] { return buildBaseline(); });
    option(Build, "revision", Selection.Base, "REV", "The commit").required();
    option(Build, "--repo", Selection.Repo, "DIR",
           "A clone of llvm-project (default: the current directory)");
    option(Build, "--targets", Selection.Targets, "LIST",
           "Default: X86,AArch64,ARM,RISCV,AMDGPU,Hexagon")
        .delimiter(',');
    Build.add_flag("--no-assertions", Selection.NoAssertions,
                   "Leave out the second build, which has assertions");
    addState(Build, Location);
    addJobs(Build, JobCount);
    addState(command(Baseline, "list", "List the cached baselines",
                     [this] { return listBaselines(); }),
             Location);
  }

private:
  Path getWorkerDirectory() const { return stateFolder(Location) / "worker"; }

  Error buildBaseline() {
    Selection.Head = Selection.Base;
    Draft Prepared;
    RETURN_IF_ERROR(setRevisions(Selection, Prepared));
    Prepared.Submission.mutable_targets()->Assign(Selection.Targets.begin(),
                                                  Selection.Targets.end());
    Prepared.Submission.set_no_assertions(Selection.NoAssertions);

    Signals Caught;
    ASSIGN_OR_RETURN(const Descriptor Pin, pinCache(getWorkerDirectory()));
    std::optional<ProgressDisplay> Display(std::in_place);
    const BuildProgress Progress{
        [&](StringRef Activity, uint64_t Done, uint64_t Total) {
          v1::Progress Latest;
          Latest.set_activity(Activity.str());
          Latest.set_done(Done);
          Latest.set_total(Total);
          Display->update(Latest);
        }};
    auto Built =
        buildBaselines(Prepared.Submission,
                       buildOptions(getWorkerDirectory(), {.Jobs = JobCount}),
                       Progress, Caught.stop());
    Display.reset();
    if (!Built && Caught.stop().stop_requested()) {
      consumeError(Built.takeError());
      return failure("interrupted; the same command resumes the build");
    }
    RETURN_IF_ERROR(Built.takeError());
    if (Built->empty())
      tell(Selection.Base +
           " needs no baseline: the installed release serves as one");
    return listBaselines();
  }

  Error listBaselines() const {
    ASSIGN_OR_RETURN(const auto Host, toolchain::getHostToolchain());
    const toolchain::Cache Store(buildOptions(getWorkerDirectory(), {}).Folder);
    std::vector<Row> Rows;
    for (const auto &[Info, UnitCount, ByteCount] :
         toolchain::listCachedBaselines(Store, *Host))
      Rows.push_back(
          {{Info.commit().empty() ? "(patched)" : Info.commit().substr(0, 10),
            Info.llvm_version(), Info.assertions() ? "yes" : "no",
            join(Info.targets(), ","), grouped(UnitCount),
            grouped(ByteCount >> 20)}});
    if (Rows.empty())
      return writeOutput("No cached baselines.\n");
    TerminalWriter Out(outputHasColor());
    Out.table({{"commit"},
               {"version"},
               {"assertions"},
               {"targets"},
               {"units", true},
               {"MiB", true}},
              Rows);
    return writeOutput(Out.text());
  }

  Place Location;
  SubmissionOptions Selection;
  unsigned JobCount = 1;
};

} // namespace

std::shared_ptr<CommandSet>
addBaselineCommands(CLI::App &App, std::function<CommandOutcome()> &Slot) {
  return std::make_shared<BaselineCommands>(App, Slot);
}

} // namespace regbench::cli
