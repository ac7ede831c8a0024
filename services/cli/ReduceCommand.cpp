// `regbench reduce`.

#include "services/cli/Commands.h"
#include "services/cli/Console.h"
#include "services/cli/Progress.h"
#include "services/cli/Selection.h"
#include "services/cli/Session.h"
#include "services/render/Summary.h"
#include "services/render/Words.h"
#include "support/Bytes.h"
#include "support/Error.h"
#include "support/FileSets.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Threading.h"

#include <set>

using namespace llvm;
namespace fs = std::filesystem;

namespace regbench::cli {
namespace {

/// Holds a digest of the files that were last written beside it.
constexpr const char *ManifestName = ".regbench-reduction";

/// Keeps the best result so far in a directory, and overwrites nothing else.
class OutputDirectory {
public:
  explicit OutputDirectory(Path Directory) : Directory(std::move(Directory)) {}

  /// An error unless the directory is missing, or has only an unedited result.
  Error checkWritable() const {
    std::error_code Code;
    if (!fs::exists(Directory, Code) ||
        (fs::is_directory(Directory, Code) &&
         (fs::is_empty(Directory, Code) ||
          expectedToOptional(readFile(Directory / ManifestName)) ==
              computeDigest())))
      return Error::success();
    return inputError(
        Directory.string() +
        " has other or edited files; remove it, or give another --output");
  }

  Error update(const v1::Reduction &Latest) {
    if (Latest.packed_files().empty() || Latest.packed_files() == Written)
      return Error::success();
    v1::FileSet Files;
    RETURN_IF_ERROR(unpack(Written = Latest.packed_files(), Files));
    if (Files.files().empty())
      return failure("the reduction has no test");
    RETURN_IF_ERROR(writeFiles(Files, Directory));
    TestFile = Directory / Files.files(0).path();
    return writeFile(Directory / ManifestName, computeDigest());
  }

  /// Empty until a result is written.
  const Path &getTestFile() const { return TestFile; }

private:
  std::string computeDigest() const {
    std::set<std::string> Parts;
    std::error_code Code;
    for (const fs::directory_entry &Entry :
         fs::directory_iterator(Directory, Code))
      if (Entry.path().filename() != ManifestName)
        Parts.insert(
            Entry.path().filename().string() + "/" +
            digestOf(expectedToOptional(readFile(Entry)).value_or("")));
    return digestOf(join(Parts, "\n"));
  }

  Path Directory, TestFile;
  std::string Written;
};

Expected<v1::StartReductionRequest>
createRequest(Client &Api, const v1::Run &Run, const ReduceOptions &Options) {
  v1::StartReductionRequest Request;
  Request.set_parent(Run.name());
  Request.set_budget_seconds(Options.BudgetSeconds);
  ASSIGN_OR_RETURN(*Request.mutable_case_name(),
                   chooseCase(Api, Run, Options.Case));
  ASSIGN_OR_RETURN(const v1::Report Report, Api.report(Run.name()));
  if (!Options.FirstPass.empty()) {
    // A pass of a run that timed nothing has no entry in the report.
    const auto Pass =
        expectedToOptional(choosePass(Report, Options.FirstPass, ""));
    Request.set_first_pass(Pass ? (*Pass)->name() : toText(Options.FirstPass));
    return Request;
  }
  if (!Options.SlowerPass.empty()) {
    ASSIGN_OR_RETURN(const v1::Comparison *Pass,
                     choosePass(Report, Options.SlowerPass, ""));
    Request.set_slower_pass(Pass->name());
    return Request;
  }
  v1::ListDiffsRequest Query;
  Query.set_parent(Run.name());
  Query.set_case_name(Request.case_name());
  Query.set_omit_texts(true);
  ASSIGN_OR_RETURN(const auto Diffs, Api.diffs(Query));
  for (const v1::Comparison *Pass : flaggedPasses(Report))
    if (Diffs.empty() && Pass->verdict() == v1::VERDICT_SLOWER &&
        Request.slower_pass().empty())
      Request.set_slower_pass(Pass->name());
  return Request;
}

v1::Progress describeProgress(const v1::Reduction &Latest) {
  v1::Progress Progress;
  Progress.set_activity(
      Latest.state() == v1::REDUCTION_STATE_QUEUED
          ? "waiting for a worker like the one that measured the run"
      : Latest.line_count()
          ? "reducing: " + counted(Latest.line_count(), "line")
          : "building llvm-reduce if need be, and reproducing the finding");
  return Progress;
}

} // namespace

Error reduceCase(const RunAddress &Address, const ReduceOptions &Options) {
  if (Options.Case.empty())
    return inputError("no case is named; give one from `regbench diff --list` "
                      "or `regbench explain`");
  OutputDirectory Output(Options.OutputDirectory);
  RETURN_IF_ERROR(Output.checkWritable());
  v1::Reduction Latest;
  Error Failure =
      withRun(Address, [&](Session &Open, const v1::Run &Run) -> Error {
        ASSIGN_OR_RETURN(const auto Request,
                         createRequest(Open.client(), Run, Options));
        ASSIGN_OR_RETURN(Latest, Open.client().startReduction(Request));
        RETURN_IF_ERROR(
            Open.startWorker(hardware_concurrency().compute_thread_count()));
        ProgressDisplay Display;
        return Open.client().followReduction(Latest, [&] {
          Display.update(describeProgress(Latest));
          return Output.update(Latest);
        });
      });
  if (!Failure && Latest.state() == v1::REDUCTION_STATE_FAILED)
    Failure = inputError(Latest.message());
  if (Output.getTestFile().empty())
    return Failure
               ? std::move(Failure)
               : inputError(
                     "the best result is over 2 MiB; give a larger --budget");

  tell("reduced " + counted(Latest.original_line_count(), "line") + " to " +
       grouped(Latest.line_count()) + ", for " + Latest.goal());
  if (Latest.state() == v1::REDUCTION_STATE_STOPPED)
    tell(Latest.message() + ", so this is the best result so far; the same "
                            "command resumes from it");
  return joinErrors(std::move(Failure),
                    writeOutput(printableLines(Output.getTestFile().string())));
}

} // namespace regbench::cli
