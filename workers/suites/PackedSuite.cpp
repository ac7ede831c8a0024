// Suites of the user's own files, which reach a worker as one blob.

#include "regbench/v1/measurement.pb.h"
#include "support/Bytes.h"
#include "support/Configs.h"
#include "support/Error.h"
#include "support/FileSets.h"
#include "support/Targets.h"
#include "support/cache/ContentStore.h"
#include "workers/suites/Cases.h"
#include "workers/suites/ModuleFacts.h"
#include "workers/suites/Suite.h"
#include "workers/suites/programs/CrossTargets.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <map>
#include <mutex>
#include <set>

using namespace llvm;

namespace regbench {
namespace {

constexpr SampleBudget PackedSampleBudget = {
    .Cases = 250, .Millis = 800, .MillisPerFile = 600};

/// What to run on a file that does not say.
std::string defaultScript(const TestFile &Test, ArrayRef<std::string> Targets) {
  std::string Start = "RUN: llc %s -o - ";
  if (StringRef(Test.Name).ends_with_insensitive(".mir"))
    Start += resumeFlags(Test.Content);
  if (!examine(Test.Content).Triple.empty())
    return Start;
  std::string Script;
  for (const std::string &Target : Targets)
    Script += Start + " -mtriple=" + typicalTriple(Target).str() + "\n";
  return Script;
}

constexpr size_t MaxPrograms = 200;

/// The value of a line such as "; PROGRAM: name" at the start of \p Content.
StringRef findDirective(StringRef Content, StringRef Key) {
  constexpr size_t HeaderBytes = 4096;
  for (StringRef Line : split(Content.take_front(HeaderBytes), '\n'))
    if (Line.consume_front("; ") && Line.consume_front(Key) &&
        Line.consume_front(":"))
      return Line.trim();
  return "";
}

/// Without directives, the program is the top directory or else the file.
void assignProgram(const TestFile &Test, FileCases &Cases) {
  StringRef Program = findDirective(Test.Content, "PROGRAM");
  const StringRef Config = findDirective(Test.Content, "CONFIG");
  if (Program.empty())
    Program = StringRef(Test.Name).contains('/')
                  ? StringRef(Test.Name).split('/').first
                  : sys::path::stem(Test.Name);
  for (PlannedCase &Planned : Cases.Cases) {
    Planned.Case.set_program(toText(Program));
    Planned.Case.set_config(toText(Config.empty() ? Planned.Config : Config));
  }
}

/// A suite of too many programs for a table is one program.
void limitPrograms(const std::string &SuiteName, v1::CaseList &List) {
  std::set<StringRef> Names;
  for (const v1::Case &Case : List.cases())
    Names.insert(Case.program());
  if (Names.size() > MaxPrograms)
    for (v1::Case &Case : *List.mutable_cases())
      Case.set_program(SuiteName);
}

class PackedSuite : public Suite, TestFiles {
public:
  PackedSuite(const SuiteContext &Context, std::string Name,
              std::shared_ptr<const SuiteFiles> Files)
      : Available(featuresOf(Context.Toolchain)),
        MaxBitcodeVersion(getMaxBitcodeVersion(Context.Toolchain)),
        SuiteName(std::move(Name)), Files(std::move(Files)) {}

  Expected<v1::CaseList> list(ArrayRef<std::string> Targets,
                              const FileFilter &Filter) override {
    const CasePlanner Planner{SuiteName, SuiteName + "/", "",
                              Available, *this,           MaxBitcodeVersion};
    v1::CaseList List;
    if (SuiteName == ExecutionSuiteName) {
      *List.add_skipped() = Planner.skipped(
          "*", "", v1::SKIP_REASON_MISSING_INPUT,
          "the programs suite has no sources; set it up and publish it again");
      return List;
    }

    std::map<std::string, v1::CaseList> ByFile;
    std::set<std::string> WithoutScript;
    std::set<std::string> Inputs;
    for (const std::string &Name : Files->DanglingLinks)
      *ByFile[Name].add_skipped() = Planner.skipped(
          Name, "", v1::SKIP_REASON_MISSING_INPUT, "a dangling symbolic link");
    for (const std::string &Name : make_first_range(Files->Contents)) {
      if (!hasModuleExtension(Name) || StringRef("/" + Name).contains("/."))
        continue;
      ASSIGN_OR_RETURN(const std::optional<TestFile> Test, read(Name, ""));
      ASSIGN_OR_RETURN(FileCases Cases, Planner.plan(*Test));
      Inputs.insert(Cases.OtherFiles.begin(), Cases.OtherFiles.end());
      if (!Cases.runsLlc()) {
        WithoutScript.insert(Name);
        ASSIGN_OR_RETURN(Cases,
                         Planner.plan(*Test, defaultScript(*Test, Targets)));
      }
      assignProgram(*Test, Cases);
      Cases.appendTo(ByFile[Name]);
    }
    for (auto &[Name, Cases] : ByFile)
      if (Filter.matches(SuiteName + "/" + Name) &&
          !(WithoutScript.contains(Name) && Inputs.contains(Name)))
        moveCases(Cases, List);
    limitPrograms(SuiteName, List);
    return List;
  }

  void chooseSample(v1::CaseList &List) const override {
    markSample(List, PackedSampleBudget);
  }

  TestFiles &files(v1::Side) override { return *this; }

private:
  Expected<std::optional<TestFile>> read(StringRef Name,
                                         StringRef ContentId) override {
    const auto It = Files->Contents.find(Name);
    if (It == Files->Contents.end())
      return std::nullopt;
    return TestFile{Name.str(),
                    ContentId.empty() ? digestOf(It->second) : ContentId.str(),
                    It->second};
  }

  const lit::Features Available;
  const unsigned MaxBitcodeVersion;
  const std::string SuiteName;
  const std::shared_ptr<const SuiteFiles> Files;
};

Expected<std::shared_ptr<const SuiteFiles>>
loadSuite(const SuiteContext &Context, const v1::SuiteRef &Ref) {
  static std::mutex Mutex;
  static std::map<std::string, std::weak_ptr<const SuiteFiles>> Loaded;
  const std::lock_guard Lock(Mutex);
  std::erase_if(Loaded,
                [](const auto &Entry) { return Entry.second.expired(); });
  if (auto Files = Loaded[Ref.digest()].lock())
    return Files;

  const ContentStore Store(Context.Cache);
  std::optional<std::string> Blob = Store.readBlob(Ref.digest());
  if (!Blob) {
    ASSIGN_OR_RETURN(Blob, Context.FetchBlob(Ref.digest()));
    RETURN_IF_ERROR(Store.addBlob(*Blob).takeError());
  }
  v1::FileSet Set;
  if (errorToBool(unpack(*Blob, Set)) || errorToBool(checkPaths(Set)))
    return inputError("the suite '" + Ref.name() +
                      "' is not a packed suite; import it again");
  const auto Files = std::make_shared<SuiteFiles>();
  for (v1::FileSet::File &File : *Set.mutable_files())
    Files->Contents[Path(File.path()).lexically_normal()] =
        std::move(*File.mutable_content());
  append_range(Files->DanglingLinks, Set.dangling_links());
  Loaded[Ref.digest()] = Files;
  return Files;
}

} // namespace

Expected<std::unique_ptr<Suite>> openPackedSuite(const SuiteContext &Context,
                                                 const v1::SuiteRef &Ref) {
  if (!isDigest(Ref.digest()))
    return inputError("the suite '" + Ref.name() +
                      "' has a malformed digest; import it again");
  ASSIGN_OR_RETURN(auto Files, loadSuite(Context, Ref));
  if (Files->Contents.contains(CorpusManifest))
    return openCorpusSuite(Context, Ref, std::move(Files));
  return std::make_unique<PackedSuite>(Context, Ref.name(), std::move(Files));
}

} // namespace regbench
