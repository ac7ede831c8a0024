// The commands that have a worker run one case again: explain and reproduce.

#include "services/cli/Console.h"
#include "services/cli/Selection.h"
#include "services/cli/Session.h"
#include "services/render/Explanation.h"
#include "services/render/Render.h"
#include "services/render/Summary.h"
#include "services/render/Words.h"
#include "support/Error.h"
#include "support/FileSets.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
namespace fs = std::filesystem;

namespace regbench::cli {
namespace {

Error checkIsFree(const Path &Folder) {
  std::error_code Code;
  if (fs::exists(Folder, Code) &&
      !(fs::is_directory(Folder, Code) && fs::is_empty(Folder, Code)))
    return inputError(Folder.string() +
                      " is in the way; remove it, or give another --output");
  return Error::success();
}

} // namespace

Error explainPass(const RunAddress &Address, const ExplainOptions &Options) {
  RETURN_IF_ERROR(checkOutputFile(Options.Output));
  const std::string Format = Options.Format.empty()
                                 ? Path(Options.Output).extension().string()
                                 : "." + Options.Format;
  std::string Text;
  RETURN_IF_ERROR(
      withRun(Address, [&](Session &Open, const v1::Run &Run) -> Error {
        ASSIGN_OR_RETURN(const v1::Report Report,
                         Open.client().report(Run.name()));
        ASSIGN_OR_RETURN(const v1::Comparison *Pass,
                         choosePass(Report, Options.Pass, Options.Target));
        if (Options.Case.empty() && Pass->top_cases().empty())
          return inputError("no case stands out for '" + Pass->name() +
                            "'; name one with --case");
        v1::ExplainPassRequest Request;
        Request.set_name(Run.name());
        Request.set_pass(Pass->name());
        Request.set_case_name(Options.Case.empty()
                                  ? Pass->top_cases(0).case_name()
                                  : toText(Options.Case));
        RETURN_IF_ERROR(
            Open.startWorker(hardware_concurrency().compute_thread_count()));
        ASSIGN_OR_RETURN(const v1::Explanation Found,
                         Open.client().explain(Request));
        if (Format == ".json")
          return renderJson(Found).moveInto(Text);
        Text =
            Format == ".collapsed" || Format == ".folded"
                ? renderCollapsedStacks(Found)
                : renderExplanation(*Pass, Found,
                                    Options.Output.empty() && outputHasColor());
        return Error::success();
      }));
  return writeOutput(Text, Options.Output);
}

Error reproduceCase(const RunAddress &Address, const std::string &Case,
                    const std::string &GivenFolder) {
  if (Case.empty())
    return inputError("no case is named; give one from `regbench diff --list`");
  Path Folder = GivenFolder;
  std::string Name;
  v1::FileSet Files;
  RETURN_IF_ERROR(
      withRun(Address, [&](Session &Open, const v1::Run &Run) -> Error {
        ASSIGN_OR_RETURN(Name, chooseCase(Open.client(), Run, Case));
        if (Folder.empty()) {
          std::string Stem = Path(Name).filename().string();
          std::replace_if(Stem.begin(), Stem.end(), std::not_fn(isAlnum), '-');
          Folder = "run-" + simplifyName(runNumber(Run.name())) + "-" + Stem;
        }
        RETURN_IF_ERROR(checkIsFree(Folder));
        RETURN_IF_ERROR(Open.startWorker(1));
        ASSIGN_OR_RETURN(Files, Open.client().reproduce(Run.name(), Name));
        return Error::success();
      }));
  RETURN_IF_ERROR(writeFiles(Files, Folder));
  tell("wrote the input, both commands and both outputs of " + Name);
  return writeOutput(printableLines(Folder.string()));
}

} // namespace regbench::cli
