// The commands that regenerate the checks of failing tests with the head's llc.

#include "services/cli/Commands.h"
#include "services/cli/Console.h"
#include "services/cli/Session.h"
#include "services/render/Words.h"
#include "support/Arguments.h"
#include "support/Error.h"
#include "support/FileSets.h"
#include "support/Git.h"
#include "workers/toolchain/Release.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace regbench::cli {
namespace {

/// The scripts that take --llc-binary. A test's own text names its script, so
/// no other is run.
constexpr StringRef UpdateScripts[] = {"update_llc_test_checks.py",
                                       "update_mir_test_checks.py"};

struct UpdatePlan {
  /// Empty if the head's llc is not on this machine.
  std::string Llc;
  /// The release's, unless the revision's tools are on this machine.
  std::string ToolsDirectory = toolchain::releaseTools();
  /// Each test's path, with its script or else an empty one.
  std::vector<std::pair<std::string, std::string>> Tests;
};

Expected<UpdatePlan> planUpdates(const RunAddress &Address,
                                 const std::string &GivenLlc) {
  UpdatePlan Plan{
      GivenLlc.empty() ? "" : std::filesystem::absolute(GivenLlc).string()};
  RETURN_IF_ERROR(
      withRun(Address, [&](Session &Open, const v1::Run &Run) -> Error {
        ASSIGN_OR_RETURN(const v1::Report Report,
                         Open.client().report(Run.name()));
        std::string GeneratedTest;
        for (const v1::FailingTests &Group : Report.failing_tests())
          for (const std::string &File : Group.files()) {
            const bool IsGenerated =
                is_contained(UpdateScripts, Group.update_script()) &&
                File.starts_with("llvm/test/") && isContainedPath(File);
            Plan.Tests.emplace_back(File,
                                    IsGenerated ? Group.update_script() : "");
            GeneratedTest = IsGenerated ? File : GeneratedTest;
          }
        if (!Plan.Llc.empty() || GeneratedTest.empty() ||
            !Address.Where.Coordinator.empty())
          return Error::success();
        // The worker links the compiler again if it has been evicted.
        RETURN_IF_ERROR(Open.startWorker(1));
        ASSIGN_OR_RETURN(const v1::FileSet Files,
                         Open.client().reproduce(Run.name(), GeneratedTest));
        Plan.Llc = Files.head_llc();
        if (!Files.tools_directory().empty())
          Plan.ToolsDirectory = Files.tools_directory();
        return Error::success();
      }));
  return Plan;
}

} // namespace

Error showUpdateCommands(const RunAddress &Address) {
  ASSIGN_OR_RETURN(const UpdatePlan Plan, planUpdates(Address, ""));
  const std::string Llc = Plan.Llc.empty()
                              ? "\"${LLC:?set it to the llc of the branch}\""
                              : shellQuote(Plan.Llc);
  // A RUN line can pipe its input through opt.
  const std::string Environment =
      Plan.ToolsDirectory == toolchain::releaseTools()
          ? ""
          : "PATH=" + shellQuote(Plan.ToolsDirectory) + ":\"$PATH\" ";
  std::string Text;
  for (const auto &[File, Script] : Plan.Tests)
    Text += printable(Script.empty() ? "# by hand: " + File
                                     : Environment + "llvm/utils/" + Script +
                                           " --llc-binary " + Llc + " " +
                                           shellQuote(File)) +
            "\n";
  return writeOutput(Text);
}

Error updateTests(const RunAddress &Address, const std::string &Repo,
                  const std::string &Llc) {
  ASSIGN_OR_RETURN(const std::string Top,
                   GitRepository(Repo.empty() ? "." : Repo)
                       .query({"rev-parse", "--show-toplevel"}));
  if (Top.empty() || !sys::fs::is_directory(Top + "/llvm/utils"))
    return inputError(
        "there is no working tree with llvm/utils here; give one with --repo");
  ASSIGN_OR_RETURN(const UpdatePlan Plan, planUpdates(Address, Llc));
  if (Plan.Tests.empty())
    tell("no test fails");

  std::vector<std::string> Failures;
  for (const auto &[File, Script] : Plan.Tests) {
    if (Script.empty()) {
      tell("edit by hand: " + File);
      continue;
    }
    if (!sys::fs::can_execute(Plan.Llc))
      return inputError("the head's llc is not on this machine; give your "
                        "build of the branch with --llc");
    ASSIGN_OR_RETURN(const std::string Before, readFile(Path(Top) / File));
    Command Update{
        .Args = {"python3", "-B", "llvm/utils/" + Script, "--llc-binary",
                 Plan.Llc, File},
        .Environment = {"PATH=" + Path(Plan.Llc).parent_path().string() + ":" +
                        Plan.ToolsDirectory + ":" +
                        StringRef(std::getenv("PATH")).str()}};
    Update.Folder = Top;
    ASSIGN_OR_RETURN(const CommandResult Result, runCommand(Update));
    if (!Result.succeeded()) {
      RETURN_IF_ERROR(writeFile(Path(Top) / File, Before));
      tell(Script + " fails on " + File + ": " +
           StringRef(Result.Stderr).trim().rsplit('\n').second);
      Failures.push_back(File);
      continue;
    }
    ASSIGN_OR_RETURN(
        const CommandResult Diff,
        runCommand({.Args = {"diff", "-u", "--label", "a/" + File, "--label",
                             "b/" + File, "-", Path(Top) / File},
                    .Input = Before}));
    RETURN_IF_ERROR(writeOutput(printableLines(Diff.Stdout)));
    tell((Diff.Stdout.empty() ? "unchanged: " : "updated: ") + File);
  }
  return Failures.empty() ? Error::success()
                          : failure(counted(Failures.size(), "test") +
                                    " could not be updated");
}

} // namespace regbench::cli
