// The regbench program: reads the command line, and calls one command.

#include "services/cli/CommandSet.h"
#include "services/cli/Console.h"
#include "services/cli/Logging.h"

#include <csignal>

using namespace regbench;
using namespace regbench::cli;

namespace {

class CommandLine : CommandSet {
public:
  CommandLine() : CommandSet(Chosen) {
    App.set_version_flag("--version", "regbench " REGBENCH_VERSION);
    App.require_subcommand(0, 1);
    App.footer("`regbench COMMAND --help` lists a command's options.");
    addMeasuringCommands();
    addQueryCommands();
    addCaseCommands();
    addReduceCommands();
    addUpdateCommand();
    addSuiteCommands();
    Baselines = addBaselineCommands(App, Chosen);
    Service = addServiceCommands(App, Chosen);
  }

  CommandOutcome run(int Count, char **Arguments) {
    try {
      App.parse(Count, Arguments);
    } catch (const CLI::Success &Request) {
      std::ostringstream Text;
      App.exit(Request, Text);
      return outcomeOf(writeOutput(Text.str()));
    } catch (const CLI::ParseError &Problem) {
      const auto Used = App.get_subcommands();
      tell(llvm::Twine(Problem.what()) + "; see `regbench " +
           (Used.empty() ? "" : Used.front()->get_name() + " ") + "--help`");
      return ExitCode::NoReport;
    }
    if (Chosen)
      return Chosen();
    writeDiagnostic(App.help());
    return ExitCode::NoReport;
  }

private:
  void addRunAddress(CLI::App &Command) {
    option(Command, "run", RunName, "RUN", "7, runs/7 or latest");
    addCoordinator(Command, Run.Where);
    addState(Command, Run.Where);
  }

  RunAddress address() const { return {resolveLocation(Run.Where), RunName}; }

  /// In `diff ARM/add.ll` the only word is not the run but \p Next.
  RunAddress addressBefore(std::string &Next) {
    if (Next.empty() && !namesRun(RunName))
      std::swap(Next, RunName);
    return address();
  }

  void addSubmission(CLI::App &Command) {
    SubmissionOptions &What = Run.Submission;
    option(Command, "--repo", What.Repo, "DIR",
           "A clone of llvm-project (default: the current folder)");
    option(Command, "--head", What.Head, "REV",
           "What to measure (default: the working tree, committed or not)");
    option(Command, "--base", What.Base, "REV",
           "What to compare it with (default: the merge base with main or a "
           "release)");
    option(Command, "--patch", What.Patch, "FILE",
           "A patch to apply to the head; - for standard input");
    option(Command, "--base-llc", What.BaseLlc, "PATH",
           "A compiler that is already built, for the base");
    option(Command, "--head-llc", What.HeadLlc, "PATH",
           "A compiler that is already built, for the head");
    option(Command, "--base-arg", What.BaseArgs, "FLAG",
           "A flag for the base's llc (repeatable)");
    option(Command, "--head-arg", What.HeadArgs, "FLAG",
           "A flag for the head's llc (repeatable)");
    option(Command, "--sweep", Run.Sweep, "FLAG=V1,V2,...",
           "One comparison for each value of a flag of the head's llc");
    option(Command, "--targets", What.Targets, "LIST",
           "Default: X86,AArch64,ARM,RISCV,AMDGPU,Hexagon, and any that the "
           "branch edits")
        .delimiter(',');
    option(Command, "--suite", What.Suites, "SUITE",
           "codegen, programs, scaling, execution, an imported name or a "
           "directory (repeatable; default: the first four)");
    option(Command, "--config", What.Configs, "LIST",
           "For programs and execution: O3, O2, Os, O0, O0-g, O2-g, O2-gisel "
           "or all (default: a few for each program)")
        .delimiter(',');
    Command.add_flag("--stats", What.Stats,
                     "Gather LLVM's -stats counters on every case");
    option(Command, "--filter", What.Filters, "GLOB",
           "Only the files that match (repeatable)");
    Command.add_flag("--quick", What.Quick, "Only a fixed sample of the cases");
    Command.add_flag("--no-skip", What.NoSkip,
                     "Run every case on both sides; use no stored result");
    Command.add_flag("--verify-all", What.VerifyAll,
                     "Check even the cases that execute no changed code");
    Command.add_flag("--no-verify", What.NoVerify,
                     "No machine verifier on cases with equal output");
    Command.add_flag("--no-assertions", What.NoAssertions,
                     "Compile nothing with assertions");
    Command.add_flag(
        "--apply-to-baseline", What.ApplyToBaseline,
        "Measure the branch's diff on the nearest cached baseline");
    addCount(Command, "--layouts", What.Layouts, 64,
             "Layouts for each case (default: as many as verdicts need)");
    option(Command, "--counter", What.Counter, "NAME",
           "auto (default), translated, hardware or cpu-time");
    addReport(Command);
  }

  void addReport(CLI::App &Command) {
    option(Command, "--format", FormatName, "NAME",
           "text, markdown, html or json (default: by --output's extension, "
           "or text)")
        .transform(CLI::IsMember({"text", "markdown", "html", "json"},
                                 CLI::ignore_case)
                       .description(""));
    option(Command, "-o,--output", Run.Report.Output, "FILE",
           "Where to write the report (default: standard output)");
    option(Command, "--fail-on", Run.Report.FailOn, "LIST",
           "Exit with 1 on: slower, total, growth, inconclusive, miscompile, "
           "execution, failure, debug-variance, codegen, diff, tests, memory, "
           "or a threshold such as 'total>0.5'")
        .delimiter(',');
    Command.add_flag("--full", Run.Report.Full,
                     "In text: every row, and not one screen");
  }

  /// The options, with the format settled.
  const RunOptions &runOptions() {
    const std::string Name = FormatName.empty()
                                 ? Path(Run.Report.Output).extension().string()
                                 : "." + FormatName;
    Run.Report.As = Name == ".html"                        ? Format::Html
                    : Name == ".json"                      ? Format::Json
                    : Name == ".md" || Name == ".markdown" ? Format::Markdown
                                                           : Format::Text;
    return Run;
  }

  void addMeasuringCommands() {
    CLI::App &Local = command(
        App, "run", "Measure a branch on this machine, and report", [this] {
          Run.Where.Coordinator.clear();
          return runLocally(runOptions());
        });
    addSubmission(Local);
    option(Local, "--build-dir", Run.Submission.BuildDirectory, "DIR",
           "Your Ninja build of LLVM, to reuse its objects; it is only read");
    addState(Local, Run.Where);
    addJobs(Local, Run.Jobs);
    addCacheLimit(Local, Run.MaxCacheBytes);
    option(Local, "--metrics", Run.Metrics, "HOST:PORT",
           "Serve Prometheus metrics there during the run");

    CLI::App &Submit =
        command(App, "submit", "Send a branch to a coordinator", [this] {
          Run.Submission.Remote = Remote;
          return submitRun(runOptions());
        });
    addCoordinator(Submit, Run.Where);
    addState(Submit, Run.Where);
    addSubmission(Submit);
    option(Submit, "--remote", Remote, "NAME",
           "The remote that workers fetch from (default: origin)");
    Submit.add_flag("--each-commit", Run.EachCommit,
                    "One run for each commit, against its parent");
    Submit.add_flag("--wait", Run.Wait, "Wait, and write the report");
  }

  void addQueryCommands() {
    CLI::App &Status = command(App, "status", "List runs, or show one", [this] {
      return showStatus(address(), MostRuns);
    });
    addRunAddress(Status);
    addCount(Status, "-n,--limit", MostRuns, 1000000,
             "How many runs to list (default: 20)");

    CLI::App &Report = command(App, "report", "Write a run's report", [this] {
      return showReport(address(), runOptions().Report, Run.Wait);
    });
    addRunAddress(Report);
    addReport(Report);
    RowFilter &Rows = Run.Report.Rows;
    option(Report, "--target,--targets", Rows.Targets, "LIST",
           "Only the rows of these targets")
        .delimiter(',');
    option(Report, "--suite", Rows.Suites, "LIST",
           "Only the programs of these suites")
        .delimiter(',');
    option(Report, "--program", Rows.Programs, "LIST",
           "Only the programs that match these globs")
        .delimiter(',');
    option(Report, "--config", Rows.Configs, "LIST",
           "Only these configs of programs")
        .delimiter(',');
    Report.add_flag("--wait", Run.Wait, "Wait for the run to finish");

    CLI::App &Diffs = command(App, "diff", "Show how outputs differ", [this] {
      return showDiffs(addressBefore(Diff.Path), Diff);
    });
    addRunAddress(Diffs);
    option(Diffs, "path,--path", Diff.Path, "GLOB",
           "Part of a file's or a case's name, or a glob over it");
    option(Diffs, "--kind", Diff.Kinds, "LIST",
           "Such as crash, verifier, codegen, reordered or liveins")
        .delimiter(',');
    option(Diffs, "--target,--targets", Diff.Targets, "LIST",
           "Only these targets")
        .delimiter(',');
    Diffs.add_flag("--all", Diff.All,
                   "Include cases where only live-ins differ");
    Diffs.add_flag("--list", Diff.List, "One line for each case");
    Diffs.add_flag("--first-pass", Diff.FirstPass,
                   "Add the MIR diff after the first pass that differs");
    Diffs.add_flag("--failing-tests", Diff.FailingTests,
                   "Instead, print the commands that update failing tests");

    addRunAddress(command(App, "skipped",
                          "List the cases not run or not timed, with reasons",
                          [this] { return showSkipped(address()); }));

    CLI::App &Cancel = command(App, "cancel", "Stop a run",
                               [this] { return cancelRun(address()); });
    addRunAddress(Cancel);
    Cancel.get_option("run")->required();

    CLI::App &Retry =
        command(App, "retry", "Submit a failed or cancelled run again",
                [this] { return retryRun(address(), runOptions()); });
    addRunAddress(Retry);
    Retry.get_option("run")->required();
    addJobs(Retry, Run.Jobs);
    addCacheLimit(Retry, Run.MaxCacheBytes);
  }

  void addCaseCommands() {
    CLI::App &Why = command(
        App, "explain", "Name the lines and calls in which a pass changed cost",
        [this] { return explainPass(address(), Explain); });
    addRunAddress(Why);
    option(Why, "--pass", Explain.Pass, "NAME",
           "Part of its name (default: the report's first)");
    option(Why, "--target", Explain.Target, "NAME", "The target");
    option(Why, "--case", Explain.Case, "CASE",
           "Default: the case that contributes most");
    option(Why, "--format", Explain.Format, "NAME",
           "text, json or collapsed, for flame graphs (default: by --output's "
           "extension, or text)")
        .transform(
            CLI::IsMember({"text", "json", "collapsed"}, CLI::ignore_case)
                .description(""));
    option(Why, "-o,--output", Explain.Output, "FILE",
           "The file to write (default: standard output)");

    CLI::App &Again = command(
        App, "reproduce", "Write a case's input, commands and outputs",
        [this] { return reproduceCase(addressBefore(Case), Case, Folder); });
    addRunAddress(Again);
    option(Again, "case", Case, "CASE", "A case, or a file that changed");
    option(Again, "-o,--output", Folder, "DIR",
           "The folder to make (default: named after the case)");
  }

  void addReduceCommands() {
    CLI::App &Reduce = command(
        App, "reduce", "Reduce the input of a finding to a small test", [this] {
          const RunAddress Address = addressBefore(Reduction.Case);
          return reduceCase(Address, Reduction);
        });
    addRunAddress(Reduce);
    option(Reduce, "case", Reduction.Case, "CASE",
           "A case, or a file that changed");
    option(Reduce, "-o,--output", Reduction.OutputDirectory, "DIR",
           "The directory for the test and its scripts")
        .required();
    CLI::Option &Pass =
        option(Reduce, "--pass", Reduction.SlowerPass, "NAME",
               "Keep this pass slower (default: keep the case's diff, or else "
               "the report's first slower pass)");
    option(Reduce, "--first-pass", Reduction.FirstPass, "NAME",
           "Keep a diff that starts after this pass")
        .excludes(&Pass);
    addCount(Reduce, "--budget", Reduction.BudgetSeconds, 3600,
             "Seconds until it stops with the best result (default: 300)");

    CLI::App &Count = command(
        App, "count", "Print the instructions of each pass in one llc command",
        [this] { return countInstructions(Counting); });
    option(Count, "--pass", Counting.Pass, "NAME",
           "Part of a pass's name (default: every pass)");
    option(Count, "--stdin", Counting.StdinFile, "FILE",
           "The command's standard input (default: none)");
    Count
        .add_option("command", Counting.Command,
                    "After --: llc and its arguments")
        ->required();
  }

  void addUpdateCommand() {
    CLI::App &Update =
        command(App, "update-tests",
                "Regenerate the checks of a run's failing tests", [this] {
                  return updateTests(address(), Run.Submission.Repo, HeadLlc);
                });
    addRunAddress(Update);
    option(Update, "--repo", Run.Submission.Repo, "DIR",
           "The working tree to write to (default: the current directory)");
    option(Update, "--llc", HeadLlc, "PATH",
           "The head's llc (default: the one that the run built)");
  }

  void addSuiteCommands() {
    CLI::App &Suite = *App.add_subcommand("suite", "Import and list suites");
    Suite.require_subcommand(1);
    CLI::App &Import =
        command(Suite, "import", "Make a named suite of your own code", [this] {
          Importing.Jobs = Run.Jobs;
          return addSuiteToLibrary(SuiteName, Folder, Importing,
                                   Run.Where.State);
        });
    option(Import, "name", SuiteName, "NAME", "What --suite will call it")
        .required();
    option(Import, "source", Folder, "PATH",
           "A compile_commands.json, or a folder of .ll, .bc and .mir files")
        .required();
    option(Import, "--config", Importing.Configs, "LIST",
           "Recompile at O3, O2, Os, O0, O0-g, O2-g, O2-gisel or all (default: "
           "each file's own flags)")
        .delimiter(',');
    option(Import, "--targets", Importing.Targets, "LIST",
           "Recompile for these targets (default: each file's own)")
        .delimiter(',');
    option(Import, "--exclude", Importing.Excludes, "GLOB",
           "Leave out the files or programs that match (repeatable)");
    option(Import, "--clang", Importing.Clang, "PROGRAM",
           "No newer than the LLVM to measure (default: clang-22)");
    addJobs(Import, Run.Jobs);
    addState(Import, Run.Where);
    CLI::App &Publish =
        command(Suite, "publish", "Register a suite with a coordinator",
                [this] { return publishSuite(Run.Where, SuiteName); });
    option(Publish, "name", SuiteName, "NAME", "programs, or an imported name")
        .required();
    addCoordinator(Publish, Run.Where, /*Required=*/true);
    addState(Publish, Run.Where);
    addState(command(Suite, "list", "List the names that --suite takes",
                     [this] { return showSuites(Run.Where.State); }),
             Run.Where);
  }

  CLI::App App{"What an LLVM branch did to each pass's cost and each test's "
               "output",
               "regbench"};
  std::function<CommandOutcome()> Chosen;
  RunOptions Run;
  DiffOptions Diff;
  ExplainOptions Explain;
  ReduceOptions Reduction;
  CountOptions Counting;
  ImportOptions Importing;
  std::shared_ptr<CommandSet> Baselines, Service;
  std::string RunName, FormatName, Case, Folder, SuiteName, HeadLlc;
  std::string Remote = "origin";
  unsigned MostRuns = 20;
};

} // namespace

int main(int Count, char **Arguments) {
  // A closed pipe is then an error of the write, which is reported.
  std::signal(SIGPIPE, SIG_IGN);
  logToStandardError();
  CommandOutcome Outcome = CommandLine().run(Count, Arguments);
  if (Outcome)
    return int(*Outcome);
  tell(llvm::toString(Outcome.takeError()));
  return int(ExitCode::NoReport);
}
