// Lays cases out in a folder, and checks their outcomes there.

#include "support/Bytes.h"
#include "support/Error.h"
#include "workers/suites/Cases.h"
#include "workers/suites/Suite.h"
#include "workers/suites/lit/Check.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>
#include <unistd.h>

using namespace llvm;

namespace regbench {
namespace {

/// The test that is in the folder.
struct LoadedTest {
  /// Tells it from every other test, and from its other version.
  std::string Key;
  TestFiles *Files = nullptr;
  lit::Script Script;
  std::vector<lit::LlcCall> Calls;
  std::string UpdateScript;
};

class FolderStage : public Stage {
public:
  FolderStage(const SuiteContext &Context, Path Folder,
              lit::ToolProvider ProvideTool)
      : Context(Context), Available(featuresOf(Context.Toolchain)),
        Folder(std::move(Folder)), ProvideTool(std::move(ProvideTool)) {}

  Expected<StagedCase> stage(const v1::Case &Case, v1::Side Version,
                             const Path &Llc) override {
    ASSIGN_OR_RETURN(const lit::LlcCall *Call, load(Case, Version));
    RETURN_IF_ERROR(writeSources(Call->Sources));
    for (const lit::Pipeline &Step : Call->Preparation) {
      willRun(Step);
      ASSIGN_OR_RETURN(const lit::PipelineResult Result,
                       shell(Llc).run(Step.Commands));
      RETURN_IF_ERROR(verifyInputs());
      if (!Result.passed())
        return inputError("cannot make the input of " + Case.name() + ": " +
                          toText(Result.Message));
    }
    for (const std::string &File :
         concat<const std::string>(Call->InputFiles, ArrayRef(Call->StdinFile)))
      if (const auto Size = getFileSize(File);
          Size && !is_contained(Call->OutputFiles, File))
        InputSizes.emplace(File, *Size);
    for (const std::string &File : Call->OutputFiles) {
      Made.insert(File);
      InputSizes.erase(File);
      RETURN_IF_ERROR(createFolder((Folder / File).parent_path()));
    }
    return StagedCase{.Args = ArrayRef(Call->Command.Args).drop_front().vec(),
                      .StdinFile = Call->StdinFile,
                      .OutputFiles = Call->OutputFiles,
                      .InputFiles = Call->InputFiles,
                      .Environment = Call->Command.Environment};
  }

  Expected<v1::TestCheck> check(const v1::Case &Case, v1::Side Version,
                                const Path &Llc,
                                const Outcome &Result) override {
    ASSIGN_OR_RETURN(const lit::LlcCall *Call, load(Case, Version));
    lit::PipelineResult Checked{lit::PipelineResult::Verdict::NotRun,
                                "the branch removes this RUN line"};
    if (Version != v1::SIDE_HEAD || !Case.edited() || Recipe.has_head()) {
      for (const lit::Pipeline &Step : Test.Script.Steps) {
        for (const lit::SimpleCommand &Command : Step.Commands)
          RETURN_IF_ERROR(writeSources(Command.Sources));
        willRun(Step);
      }
      Made.insert(Call->OutputFiles.begin(), Call->OutputFiles.end());
      Made.insert(lit::TemporaryFolder.str());
      lit::Shell Shell = shell(Llc);
      append_range(Shell.LlcArgs, Version == v1::SIDE_HEAD
                                      ? Context.Submission.head_args()
                                      : Context.Submission.base_args());
      ASSIGN_OR_RETURN(Checked, lit::check(Test.Script, *Call, Result, Shell));
      RETURN_IF_ERROR(verifyInputs());
    }
    v1::TestCheck Check;
    Check.set_status(Checked.passed() ? v1::CHECK_STATUS_PASSES
                     : Checked.How == lit::PipelineResult::Verdict::Failed
                         ? v1::CHECK_STATUS_FAILS
                         : v1::CHECK_STATUS_NOT_CHECKED);
    Check.set_message(toText(Checked.Message));
    Check.set_update_script(toText(Test.UpdateScript));
    return Check;
  }

  Error verifyInputs() const override {
    for (const auto &[Name, Size] : InputSizes)
      if (getFileSize(Name) != Size)
        return createError(v1::ERROR_CODE_CACHE_CORRUPTED,
                           "the staged input " + toText(Name) + " changed in " +
                               Folder.string());
    return Error::success();
  }

private:
  /// Nothing unless \p Name is a regular file.
  std::optional<uint64_t> getFileSize(const std::string &Name) const {
    std::error_code Code;
    const uint64_t Size = std::filesystem::file_size(Folder / Name, Code);
    return Code ? std::nullopt : std::optional(Size);
  }

  Error writeInput(const std::string &Name, StringRef Content) {
    InputSizes[Name] = Content.size();
    return writeFile(Folder / Name, Content);
  }

  /// Stops verifying the inputs that a command may write as \p Output.
  void forgetInputs(StringRef Output) {
    std::erase_if(InputSizes, [&](const auto &Input) {
      return lit::overlaps(Input.first, Output);
    });
  }

  lit::Shell shell(const Path &Llc) const {
    return {.Root = Folder,
            .Tools = Context.Tools,
            .ProvideTool = ProvideTool,
            .Llc = Llc};
  }

  void willRun(const lit::Pipeline &Step) {
    for (const lit::SimpleCommand &Command : Step.Commands)
      for (std::string &File : Command.writes()) {
        forgetInputs(File);
        Made.insert(std::move(File));
      }
  }

  /// Removes what earlier commands wrote, so that no case sees another's files.
  Error removeMadeFiles() {
    for (const std::string &File : std::exchange(Made, {})) {
      if (!isContainedPath(File))
        continue;
      if (any_of(Written, [&](StringRef W) { return lit::overlaps(W, File); }))
        Test.Key.clear();
      RETURN_IF_ERROR(removeAll(Folder / File));
    }
    std::erase_if(InputSizes, [&](const auto &Input) {
      return !Written.contains(Input.first);
    });
    return Error::success();
  }

  /// Writes those of the suite's files that exist and are not yet there.
  Error writeSources(ArrayRef<std::string> Names) {
    for (const std::string &Name : Names) {
      if (!isContainedPath(Name) || !Written.insert(Name).second)
        continue;
      ASSIGN_OR_RETURN(const auto File, Test.Files->read(Name));
      if (File)
        RETURN_IF_ERROR(writeInput(Name, File->Content));
    }
    return Error::success();
  }

  Error replaceTest(const v1::Case &Case, v1::Side Side, StringRef ContentId) {
    Test.Key.clear();
    InputSizes.clear();
    for (const std::string &Name : std::exchange(Written, {}))
      ::unlink((Folder / Name).c_str());
    std::unique_ptr<Suite> &Opened = Suites[Case.suite()];
    if (!Opened) {
      ASSIGN_OR_RETURN(Opened, openSuite(Context, Case.suite()));
    }
    Test.Files = &Opened->files(Side);
    ASSIGN_OR_RETURN(const auto File, Test.Files->read(Case.file(), ContentId));
    if (!File || !isContainedPath(Case.file()))
      return inputError(Case.file() + " is not in the suite " + Case.suite());
    Written.insert(Case.file());
    RETURN_IF_ERROR(writeInput(Case.file(), File->Content));
    Test.Script = lit::parseScript(Case.file(),
                                   Recipe.default_script().empty()
                                       ? File->Content
                                       : Recipe.default_script(),
                                   Available);
    Test.Calls = lit::findLlcCalls(Test.Script);
    Test.UpdateScript = lit::updateScriptOf(File->Content);
    return Error::success();
  }

  /// Leaves the folder with the case's test and nothing made from it.
  Expected<const lit::LlcCall *> load(const v1::Case &Case, v1::Side Version) {
    RETURN_IF_ERROR(removeMadeFiles());
    if (!Recipe.ParseFromString(Case.recipe()))
      return failure("the recipe of " + Case.name() + " is malformed");
    const bool UseHead =
        Recipe.has_head() && (Version == v1::SIDE_HEAD || !Recipe.has_base());
    const v1::Recipe::Version &Chosen = UseHead ? Recipe.head() : Recipe.base();
    std::string Key = Case.suite() + (UseHead ? "\nhead\n" : "\nbase\n") +
                      Case.file() + '\n' + Chosen.content_id();
    if (Key != Test.Key) {
      RETURN_IF_ERROR(replaceTest(Case, UseHead ? v1::SIDE_HEAD : v1::SIDE_BASE,
                                  Chosen.content_id()));
      Test.Key = std::move(Key);
    }
    if (Chosen.call() >= Test.Calls.size())
      return failure(Case.name() +
                     " was listed by another version of regbench");
    const lit::LlcCall &Call = Test.Calls[Chosen.call()];
    if (!Call.Refusal.empty())
      return inputError(Case.name() + " is not allowed: " + Call.Refusal);
    return &Call;
  }

  const SuiteContext &Context;
  const lit::Features Available;
  const Path Folder;
  const lit::ToolProvider ProvideTool;
  std::map<std::string, std::unique_ptr<Suite>> Suites;
  v1::Recipe Recipe;
  LoadedTest Test;
  /// The files of the suite that are in the folder.
  std::set<std::string> Written;
  /// What commands may have written since the last case was loaded.
  std::set<std::string> Made;
  /// The expected size of each input that no command writes from now on.
  std::map<std::string, uint64_t> InputSizes;
};

} // namespace

Expected<std::unique_ptr<Stage>> Stage::create(const SuiteContext &Context,
                                               const Path &Folder,
                                               lit::ToolProvider ProvideTool) {
  // The folder itself stays, since it may be a process's working folder.
  RETURN_IF_ERROR(createFolder(Folder));
  std::error_code Code;
  for (std::filesystem::directory_iterator It(Folder, Code), End;
       !Code && It != End; It.increment(Code))
    RETURN_IF_ERROR(removeAll(It->path()));
  if (Code)
    return systemError("read " + Folder.string(), Code);
  return std::make_unique<FolderStage>(Context, Folder, std::move(ProvideTool));
}

} // namespace regbench
