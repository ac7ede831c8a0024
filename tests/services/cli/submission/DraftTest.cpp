// From a command line and a real git repository to a submission.

#include "services/cli/submission/Draft.h"
#include "services/cli/submission/SuiteLibrary.h"
#include "support/Git.h"
#include "tests/testing/Testing.h"

#include <map>

using namespace regbench;
using namespace regbench::cli;
using namespace regbench::test;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
namespace fs = std::filesystem;

namespace {

const std::string Source = "llvm/lib/CodeGen/Pass.cpp";

/// A tiny LLVM tree, on a branch `topic` that is one commit ahead of `main`.
class DraftTest : public testing::Test {
protected:
  DraftTest() {
    ::setenv("REGBENCH_CACHE", (Folder / "cache").c_str(), 1);
    write("llvm/test/CodeGen/ARM/a.ll", "define void @f() { ret void }\n");
    write(".gitignore", "*.o\n");
    git({"init", "-b", "main"});
    Main = commit("one\n");
    git({"checkout", "-b", "topic"});
    Topic = commit("two\n");
    Options.Repo = Clone.folder();
  }

  std::string git(std::vector<std::string> Args) {
    Args.insert(Args.begin(), {"-c", "user.name=test", "-c",
                               "user.email=test@example.invalid"});
    return llvm::StringRef(must(Clone.output(Args))).trim().str();
  }

  void write(const std::string &Name, llvm::StringRef Content) {
    must(writeFile(Clone.folder() / Name, Content));
  }

  std::string commit(llvm::StringRef Content) {
    write(Source, Content);
    git({"add", "."});
    git({"commit", "-m", "Change"});
    return git({"rev-parse", "HEAD"});
  }

  v1::Submission submission() {
    return must(draftSubmission(Options)).Submission;
  }

  /// The patch on the head, which has to sit on \p Commit.
  std::string headPatch(const std::string &Commit) {
    const Draft Result = must(draftSubmission(Options));
    const v1::Revision &Head = Result.Submission.source().head();
    EXPECT_EQ(Head.commit(), Commit);
    for (const std::string &Blob : Result.Blobs)
      if (digestOf(Blob) == Head.patch_digest())
        return Blob;
    return "";
  }

  std::vector<std::string> suiteNames() {
    std::vector<std::string> Names;
    for (const v1::Submission Made = submission();
         const auto &Suite : Made.suites())
      Names.push_back(Suite.name());
    return Names;
  }

  std::map<Path, std::string> everyFile() {
    std::map<Path, std::string> Files;
    for (const auto &Entry : fs::recursive_directory_iterator(Clone.folder()))
      if (Entry.is_regular_file())
        Files[Entry.path()] = must(readFile(Entry.path()));
    return Files;
  }

  TemporaryFolder Folder;
  GitRepository Clone{Folder / "my clone: é"};
  std::string Main, Topic;
  SubmissionOptions Options;
};

TEST_F(DraftTest, TheBaseIsTheMergeBaseFromAnyFolderOfTheClone) {
  git({"checkout", "main"});
  commit("main moves on\n");
  git({"checkout", "topic"});
  Options.Repo += "/llvm/lib";
  const v1::GitSource Made = submission().source();
  EXPECT_EQ(Made.repository(), Clone.folder());
  EXPECT_EQ(Made.base().commit(), Main);
  EXPECT_EQ(Made.head().label(), "topic");
  EXPECT_EQ(headPatch(Topic), "");
}

TEST_F(DraftTest, AStaleLocalMainDoesNotAddOthersCommitsToTheBranch) {
  git({"update-ref", "refs/remotes/origin/main", Topic});
  EXPECT_EQ(submission().source().base().commit(), Main);
  commit("three\n");
  EXPECT_EQ(submission().source().base().commit(), Topic);
}

TEST_F(DraftTest, MasterStandsInForMain) {
  git({"branch", "-m", "main", "master"});
  EXPECT_EQ(submission().source().base().commit(), Main);
  git({"branch", "-m", "master", "trunk"});
  EXPECT_THAT(errorOf(draftSubmission(Options)), HasSubstr("--base"));
}

TEST_F(DraftTest, UncommittedChangesAreAPatchAndTheCloneIsUntouched) {
  git({"config", "core.splitIndex", "true"});
  git({"config", "diff.noprefix", "true"});
  write("llvm/lib/CodeGen/Staged.h", "staged\n");
  git({"add", "."});
  write(Source, "2wo\n");
  write("llvm/lib/CodeGen/New.h", "untracked\n");
  write("llvm/ignored.o", "ignored\n");
  write("report.txt", "stray\n");
  fs::remove(Clone.folder() / "llvm/test/CodeGen/ARM/a.ll");
  const auto Before = everyFile();
  EXPECT_THAT(headPatch(Topic),
              AllOf(HasSubstr("+++ b/" + Source), HasSubstr("-two\n+2wo\n"),
                    HasSubstr("+staged"), HasSubstr("+untracked"),
                    HasSubstr("deleted file"), Not(HasSubstr("ignored")),
                    Not(HasSubstr("stray"))));
  EXPECT_EQ(everyFile(), Before);
  Options.Head = "topic";
  EXPECT_EQ(headPatch(Topic), "");
}

TEST_F(DraftTest, ACloneWithNoCheckoutHasNoUncommittedChanges) {
  for (const char *Kind : {"--bare", "--no-checkout"}) {
    Options.Repo = Folder / (std::string("copy") + Kind);
    git({"clone", Kind, ".", Options.Repo});
    EXPECT_EQ(headPatch(Topic), "");
  }
}

TEST_F(DraftTest, APatchFileGivesOneResultHoweverItWasSaved) {
  Options.Head = "main";
  Options.Patch = Folder / "change.patch";
  const std::string Clean = git({"diff", "main", "topic"}) + "\n";
  must(writeFile(Options.Patch, Clean));
  const std::string Expected = headPatch(Main);
  EXPECT_THAT(Expected, HasSubstr("-one\n+two\n"));

  std::string Windows = "\xEF\xBB\xBF";
  for (const char C : Clean)
    Windows += C == '\n' ? "\r\n" : std::string{C};
  must(writeFile(Options.Patch, Windows));
  EXPECT_EQ(headPatch(Main), Expected);

  Options.Head = "topic";
  EXPECT_THAT(errorOf(draftSubmission(Options)), HasSubstr("does not apply"));
}

TEST_F(DraftTest, UnpushedCommitsTravelAsAPatchOnAPushedOne) {
  git({"remote", "add", "origin", "https://me:secret@example.invalid/llvm"});
  git({"update-ref", "refs/remotes/origin/main", Main});
  Options.Remote = "origin";
  EXPECT_EQ(submission().source().repository(), "https://example.invalid/llvm");
  EXPECT_THAT(headPatch(Main), HasSubstr("-one\n+two\n"));
  git({"update-ref", "refs/remotes/origin/topic", Topic});
  EXPECT_EQ(headPatch(Topic), "");
}

TEST_F(DraftTest, TargetsAreInAnyLetterCase) {
  Options.Targets = {"arm", " x86", "ARM"};
  EXPECT_THAT(submission().targets(), ElementsAre("ARM", "X86"));
}

TEST_F(DraftTest, TheDefaultIsEverySuiteThatCanRun) {
  EXPECT_THAT(suiteNames(), ElementsAre("codegen", "scaling"));
  EXPECT_THAT(must(draftSubmission(Options)).Notes,
              ElementsAre(HasSubstr("programs")));
  must(writeFile(Folder / "cache/suites/corpus/corpus.txtpb", "# empty\n"));
  EXPECT_THAT(suiteNames(),
              ElementsAre("codegen", "programs", "scaling", "execution"));
  Options = {.BaseLlc = releaseTool("llc"), .HeadLlc = releaseTool("llc")};
  EXPECT_THAT(suiteNames(), ElementsAre("programs", "scaling", "execution"));
}

TEST_F(DraftTest, FoldersAndImportedSuitesGetDistinctNames) {
  for (const char *Name : {"a/my ir", "b/my ir", "codegen", "imported"})
    must(writeFile(Folder / Name / "f.ll", std::string("; ") + Name));
  must(importSuite("mine", Folder / "imported", {}));
  Options.Suites = {Folder / "a/my ir/", Folder / "b/my ir",
                    Folder / "codegen",  "mine",
                    "SCALING",           "scaling"};
  EXPECT_THAT(suiteNames(),
              ElementsAre("my-ir", "my-ir-2", "codegen-2", "mine", "scaling"));
  EXPECT_EQ(knownSuites().back().Name, "mine");
  EXPECT_THAT(errorOf(importSuite("../out", Folder / "imported", {})),
              HasSubstr("cannot name a suite"));
  EXPECT_THAT(errorOf(importSuite("Programs", Folder / "imported", {})),
              HasSubstr("built-in"));
}

TEST_F(DraftTest, BadInputGetsOneLineWithACauseAndARemedy) {
  const std::string Repo = Options.Repo, Llc = releaseTool("llc");
  git({"checkout", "-b", "other"});
  git({"rm", "-r", "llvm/lib"});
  git({"commit", "-m", "Remove"});
  git({"checkout", "topic"});
  const std::pair<SubmissionOptions, const char *> Cases[] = {
      {{.Repo = Folder.path()}, "not a git repository"},
      {{.Repo = Folder / "missing"}, "No such file"},
      {{.Repo = Repo, .Head = "nope"}, "no revision 'nope'"},
      {{.Repo = Repo, .Base = "--output=x"}, "no revision '--output=x'"},
      {{.Repo = Repo, .Head = "^main"}, "no revision"},
      {{.Repo = Repo, .Head = "other"}, "not an LLVM tree"},
      {{.Repo = Repo, .Patch = "missing.patch"}, "missing.patch"},
      {{.Repo = Repo, .Targets = {"Z80"}}, "unknown target"},
      {{.Repo = Repo, .Suites = {"nope"}}, "no suite or folder"},
      {{.Repo = Repo, .Suites = {"programs"}}, "regbench setup"},
      {{.Repo = Repo, .Filters = {"[a"}}, "not a glob"},
      {{.Repo = Repo, .Counter = "cycles"}, "unknown counter"},
      {{.Repo = Repo, .HeadArgs = {"-caf\xe9"}}, "not UTF-8"},
      {{.BaseLlc = Llc}, "--head-llc"},
      {{.BaseLlc = Llc, .HeadLlc = Folder.path()}, "not a program"},
      {{.BaseLlc = "./missing", .HeadLlc = Llc}, "does not exist"},
      {{.BaseLlc = Llc, .HeadLlc = Llc, .Suites = {"codegen"}}, "--repo"}};
  for (const auto &[Bad, Cause] : Cases)
    EXPECT_THAT(errorOf(draftSubmission(Bad)),
                AllOf(HasSubstr(Cause), HasSubstr("; "), Not(HasSubstr("\n"))));
}

} // namespace
