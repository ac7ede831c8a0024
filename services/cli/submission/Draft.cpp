#include "services/cli/submission/Draft.h"

#include "services/cli/submission/Revisions.h"
#include "services/cli/submission/SuiteLibrary.h"
#include "support/Configs.h"
#include "support/Error.h"
#include "support/Globs.h"
#include "support/Targets.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace regbench::cli {
namespace {

/// The program as an absolute path. Links are kept, as a program may be one
/// that looks at the name it was called by.
Expected<std::string> findLlc(StringRef Flag, StringRef Name) {
  const ErrorOr<std::string> Found = sys::findProgramByName(Name);
  const std::string File = Found ? *Found : Name.str();
  if (!sys::fs::can_execute(File))
    return inputError(
        Flag + " " + Name +
        (sys::fs::exists(File) ? " is not a program" : " does not exist") +
        "; give the path of an llc, such as build/bin/llc");
  const Path Absolute = std::filesystem::absolute(File);
  std::error_code Code;
  const Path Folder = std::filesystem::canonical(Absolute.parent_path(), Code);
  return (Code ? Absolute : Folder / Absolute.filename()).string();
}

Error setCompilers(const SubmissionOptions &Options,
                   v1::Submission &Submission) {
  if (Options.BaseLlc.empty() && Options.HeadLlc.empty())
    return Error::success();
  if (Options.BaseLlc.empty() || Options.HeadLlc.empty())
    return inputError("only one compiler is given; give both --base-llc and "
                      "--head-llc (they may be the same file)");
  v1::PrebuiltCompilers &Compilers = *Submission.mutable_prebuilt();
  ASSIGN_OR_RETURN(*Compilers.mutable_base_llc(),
                   findLlc("--base-llc", Options.BaseLlc));
  ASSIGN_OR_RETURN(*Compilers.mutable_head_llc(),
                   findLlc("--head-llc", Options.HeadLlc));
  return Error::success();
}

Error setCounter(StringRef Name, v1::Submission &Submission) {
  const auto Counter =
      StringSwitch<std::optional<v1::Counter>>(Name.lower())
          .Cases({"", "auto"}, v1::COUNTER_UNSPECIFIED)
          .Case("translated", v1::COUNTER_TRANSLATED_INSTRUCTIONS)
          .Case("hardware", v1::COUNTER_HARDWARE_INSTRUCTIONS)
          .Case("cpu-time", v1::COUNTER_CPU_TIME)
          .Default(std::nullopt);
  if (!Counter)
    return inputError("unknown counter '" + Name +
                      "'; choose from auto, translated, hardware, cpu-time");
  Submission.set_counter(*Counter);
  return Error::success();
}

Error setSelection(const SubmissionOptions &Options,
                   v1::Submission &Submission) {
  ASSIGN_OR_RETURN(const auto Targets, canonicalTargets(Options.Targets));
  Submission.mutable_targets()->Assign(Targets.begin(), Targets.end());
  for (const std::string &Filter : Options.Filters) {
    if (Error E = parseGlob(Filter).takeError())
      return inputError("--filter " + toString(std::move(E)));
    Submission.add_filters(Filter);
  }
  Submission.mutable_base_args()->Add(Options.BaseArgs.begin(),
                                      Options.BaseArgs.end());
  Submission.mutable_head_args()->Add(Options.HeadArgs.begin(),
                                      Options.HeadArgs.end());
  if (!Options.BuildDirectory.empty()) {
    std::error_code Code;
    Submission.set_build_directory(
        std::filesystem::canonical(Options.BuildDirectory, Code));
    if (Code)
      return inputError("--build-dir " + Options.BuildDirectory + ": " +
                        Code.message());
  }
  Submission.set_apply_to_baseline(Options.ApplyToBaseline);
  Submission.set_quick(Options.Quick);
  Submission.set_no_skip(Options.NoSkip);
  Submission.set_layouts(Options.Layouts);
  Submission.set_no_assertions(Options.NoAssertions);
  Submission.set_no_verify(Options.NoVerify);
  Submission.set_verify_all(Options.VerifyAll);
  Submission.set_stats(Options.Stats);
  ASSIGN_OR_RETURN(const auto Configs, canonicalizeConfigs(Options.Configs));
  Submission.mutable_configs()->Assign(Configs.begin(), Configs.end());
  return setCounter(Options.Counter, Submission);
}

/// The API carries text, so a path or a flag in another encoding cannot pass.
Error checkEncoding(const v1::Submission &Submission) {
  std::vector<StringRef> Texts = {
      Submission.source().repository(), Submission.build_directory(),
      Submission.prebuilt().base_llc(), Submission.prebuilt().head_llc()};
  append_range(Texts, Submission.filters());
  append_range(Texts, Submission.base_args());
  append_range(Texts, Submission.head_args());
  for (StringRef Text : Texts)
    if (!json::isUTF8(Text))
      return inputError("'" + Text + "' is not UTF-8; use a name that is");
  return Error::success();
}

/// Prebuilt compilers need a repository only for its tests.
Expected<bool> needsRepository(const SubmissionOptions &Options) {
  if (Options.BaseLlc.empty() || !Options.Repo.empty() ||
      !Options.Base.empty() || !Options.Head.empty() || !Options.Patch.empty())
    return true;
  if (!Options.Suites.empty() && none_of(Options.Suites, isCodegenSuite))
    return false;
  ASSIGN_OR_RETURN(const bool HasTests, hasLlvmTests(GitRepository(".")));
  if (!HasTests && !Options.Suites.empty())
    return inputError("the codegen suite is the tests of an LLVM repository; "
                      "give one with --repo");
  return HasTests;
}

} // namespace

Expected<Draft> draftSubmission(const SubmissionOptions &Options) {
  Draft Result;
  RETURN_IF_ERROR(setCompilers(Options, Result.Submission));
  RETURN_IF_ERROR(setSelection(Options, Result.Submission));
  ASSIGN_OR_RETURN(const bool NeedsRepository, needsRepository(Options));
  if (NeedsRepository)
    RETURN_IF_ERROR(setRevisions(Options, Result));
  RETURN_IF_ERROR(checkEncoding(Result.Submission));
  RETURN_IF_ERROR(setSuites(Options.Suites, Result, Options.State));
  // Only a newer state of the branch replaces a run, not another question.
  if (!Result.Series.empty() && Options.Patch.empty()) {
    v1::Submission Question = Result.Submission;
    Question.clear_source();
    Question.clear_no_skip();
    Result.Series = digestOfParts(
        {Result.Series, Options.Base, Question.SerializeAsString()});
  } else {
    Result.Series.clear();
  }
  return Result;
}

Expected<std::vector<Draft>> draftEachCommit(SubmissionOptions Options) {
  ASSIGN_OR_RETURN(const std::vector<std::string> Commits, commitsOf(Options));
  std::vector<Draft> Drafts;
  for (const std::string &Commit : Commits) {
    Options.Base = Commit + "^";
    Options.Head = Commit;
    ASSIGN_OR_RETURN(Drafts.emplace_back(), draftSubmission(Options));
  }
  return Drafts;
}

} // namespace regbench::cli
