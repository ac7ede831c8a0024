#include "services/cli/submission/SuiteLibrary.h"

#include "support/Configs.h"
#include "support/Error.h"
#include "workers/suites/Packing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
namespace fs = std::filesystem;

namespace regbench::cli {
namespace {

constexpr StringLiteral Codegen = "codegen", Programs = "programs",
                        Scaling = "scaling";
constexpr StringLiteral Extension = ".suite";
constexpr size_t MaxNameBytes = 60;

Path libraryFolder() { return cacheRoot() / "suites"; }
Path programsFolder() { return libraryFolder() / "corpus"; }

/// The directories of imported suites, in the order of lookup.
std::vector<Path> listLibraries(const Path &State) {
  if (State.empty())
    return {libraryFolder()};
  return {State / "suites", libraryFolder()};
}

std::optional<Path> findImportedSuite(StringRef Name, const Path &State) {
  for (const Path &Library : listLibraries(State))
    if (const Path File = Library / (Name + Extension).str();
        sys::fs::exists(File.native()))
      return File;
  return std::nullopt;
}

bool isPresent(const Path &File) { return sys::fs::exists(File.string()); }

bool isBuiltIn(StringRef Name) {
  return is_contained({Codegen, Programs, Scaling, ExecutionSuiteName},
                      Name.lower());
}

bool isNameCharacter(char C) {
  return isAlnum(C) || StringRef("._-").contains(C);
}

bool isSuiteName(StringRef Name) {
  return !Name.empty() && Name.size() <= MaxNameBytes &&
         isAlnum(Name.front()) && all_of(Name, isNameCharacter);
}

/// A name for the suite in \p Folder that no other suite of the run has.
std::string nameFor(const Path &Folder, const v1::Submission &Submission) {
  std::error_code Ignored;
  std::string Stem = fs::canonical(Folder, Ignored).filename().string();
  std::replace_if(Stem.begin(), Stem.end(), std::not_fn(isNameCharacter), '-');
  Stem = StringRef(Stem).take_front(MaxNameBytes - 4).trim("._-").str();
  if (Stem.empty())
    Stem = "inputs";
  std::string Name = Stem;
  const auto HasName = [&](const auto &Suite) { return Suite.name() == Name; };
  for (int Number = 2; isBuiltIn(Name) || any_of(Submission.suites(), HasName);
       ++Number)
    Name = Stem + "-" + itostr(Number);
  return Name;
}

Error addSuite(StringRef Given, Draft &Result, const Path &State) {
  std::string Name = Given.lower(), Packed;
  v1::SuiteRef Suite;
  const bool IsCorpus = Name == Programs || Name == ExecutionSuiteName;
  if (IsCorpus) {
    if (!isPresent(programsFolder()))
      return inputError("the " + Name +
                        " suite has not been prepared; run `regbench setup`");
    // The two suites share one blob.
    for (const v1::SuiteRef &Other : Result.Submission.suites())
      if (Other.name() == Programs || Other.name() == ExecutionSuiteName)
        Suite.set_digest(Other.digest());
    if (Suite.digest().empty())
      RETURN_IF_ERROR(packCorpus(programsFolder()).moveInto(Packed));
  } else if (isBuiltIn(Name)) {
    // Workers make these themselves.
  } else if (const auto Imported = findImportedSuite(Given, State);
             isSuiteName(Given) && Imported) {
    Name = Given;
    ASSIGN_OR_RETURN(Packed, readFile(*Imported));
  } else if (isPresent(Given.str())) {
    Name = nameFor(Given.str(), Result.Submission);
    ASSIGN_OR_RETURN(Packed, packFolder(Given.str()));
  } else {
    std::vector<std::string> Names;
    for (const KnownSuite &Suite : knownSuites(State))
      Names.push_back(Suite.Name);
    return inputError("no suite or folder '" + Given +
                      "'; give --suite a folder of .ll, .bc or .mir files, or "
                      "one of " +
                      join(Names, ", "));
  }

  Suite.set_name(Name);
  if (!Packed.empty())
    Suite.set_digest(Result.attach(std::move(Packed)));
  if (none_of(Result.Submission.suites(), [&](const v1::SuiteRef &Other) {
        return isBuiltIn(Name) ? Other.name() == Name
                               : Other.digest() == Suite.digest();
      }))
    *Result.Submission.add_suites() = Suite;
  return Error::success();
}

} // namespace

bool isCodegenSuite(StringRef Name) { return Name.equals_insensitive(Codegen); }

Error setSuites(ArrayRef<std::string> Names, Draft &Result, const Path &State) {
  std::vector<StringRef> Chosen(Names.begin(), Names.end());
  if (Chosen.empty()) {
    if (Result.Submission.has_source())
      Chosen.push_back(Codegen);
    if (isPresent(programsFolder()))
      Chosen.push_back(Programs);
    else
      Result.Notes.push_back("the programs and execution suites are left out; "
                             "`regbench setup` prepares them");
    Chosen.push_back(Scaling);
    if (isPresent(programsFolder()))
      Chosen.push_back(ExecutionSuiteName);
  }
  for (StringRef Name : Chosen)
    RETURN_IF_ERROR(addSuite(Name, Result, State));
  return Error::success();
}

Expected<std::string> importSuite(StringRef Name, const Path &Source,
                                  const ImportOptions &Options,
                                  const Path &State) {
  if (isBuiltIn(Name))
    return inputError("'" + Name +
                      "' is a built-in suite; choose another name");
  if (!isSuiteName(Name))
    return inputError("'" + Name + "' cannot name a suite; use at most " +
                      Twine(MaxNameBytes) +
                      " letters, digits, '.', '_' and '-', starting with a "
                      "letter or a digit");
  ImportedSuite Suite;
  if (StringRef(Source.native()).ends_with_insensitive(".json")) {
    ASSIGN_OR_RETURN(Suite, packCompileCommands(Source, Options, Name));
  } else if (!Options.Configs.empty() || !Options.Targets.empty() ||
             !Options.Excludes.empty() || !Options.Clang.empty()) {
    return inputError("--config, --targets, --exclude and --clang need a "
                      "compile_commands.json, but " +
                      Source.string() + " is not one");
  } else {
    ASSIGN_OR_RETURN(Suite.Packed, packFolder(Source));
  }
  RETURN_IF_ERROR(writeFileAtomically(
      listLibraries(State).front() / (Name + Extension).str(), Suite.Packed));
  return Suite.Summary;
}

std::vector<KnownSuite> knownSuites(const Path &State) {
  std::vector<KnownSuite> Imported;
  std::error_code Ignored;
  for (const Path &Library : listLibraries(State))
    for (const auto &Entry : fs::directory_iterator(Library, Ignored))
      if (findImportedSuite(Entry.path().stem().native(), State) ==
          Entry.path())
        Imported.push_back(
            {Entry.path().stem().string(),
             "imported, " + utostr(divideCeil(Entry.file_size(Ignored), 1024)) +
                 " KiB"});
  std::ranges::sort(Imported, {}, &KnownSuite::Name);
  std::vector<KnownSuite> Suites = {
      {Codegen.str(), "the llc RUN lines of the base's llvm/test/CodeGen"},
      {Programs.str(), isPresent(programsFolder())
                           ? "whole C and C++ programs for each target"
                           : "not prepared; run `regbench setup`"},
      {Scaling.str(), "generated functions of growing size"},
      {ExecutionSuiteName.str(),
       isPresent(programsFolder())
           ? "runs the programs where their code differs"
           : "not prepared; run `regbench setup`"}};
  append_range(Suites, Imported);
  return Suites;
}

} // namespace regbench::cli
