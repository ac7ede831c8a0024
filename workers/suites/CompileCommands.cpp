// Makes a packed suite from a project's compile_commands.json.

#include "regbench/v1/measurement.pb.h"
#include "support/Arguments.h"
#include "support/Bytes.h"
#include "support/Error.h"
#include "support/FileSets.h"
#include "support/Targets.h"
#include "workers/suites/CompilerCommand.h"
#include "workers/suites/Packing.h"
#include "workers/suites/Selection.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/ThreadPool.h"

#include <map>
#include <set>
#include <spdlog/spdlog.h>

using namespace llvm;

namespace regbench {
namespace {

/// A compilation database nests three deep.
constexpr unsigned MaxJsonNesting = 32;

struct Unit {
  Path Source;
  BitcodeCommand Compile;
  /// In the suite, without the extension.
  std::string Name;
  std::vector<std::string> IgnoredFlags;
  std::string Bitcode;
  /// Why there is no bitcode.
  std::string Problem;
};

bool nestsTooDeeply(StringRef Json) {
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Json.size() && Depth <= int(MaxJsonNesting); ++I) {
    if (Json[I] == '\\')
      ++I;
    else if (Json[I] == '"')
      InString = !InString;
    else if (!InString)
      Depth +=
          StringRef("[{").contains(Json[I]) - StringRef("]}").contains(Json[I]);
  }
  return Depth > int(MaxJsonNesting);
}

std::vector<std::string> argumentsOf(const json::Object &Entry) {
  std::vector<std::string> Args;
  if (const json::Array *Listed = Entry.getArray("arguments")) {
    for (const json::Value &Arg : *Listed)
      Args.emplace_back(Arg.getAsString().value_or(""));
    return Args;
  }
  return splitCommandLine(Entry.getString("command").value_or(""));
}

/// Adds the entries that are assembly to \p AssemblyCount.
Expected<std::vector<Unit>> readUnits(const Path &Database,
                                      size_t &AssemblyCount) {
  const auto Malformed = [&](const Twine &Why) {
    return inputError(Database.string() + " is not a compilation database (" +
                      Why + "); CMAKE_EXPORT_COMPILE_COMMANDS=ON makes one");
  };
  Expected<std::string> Text = readFile(Database);
  if (!Text)
    return Malformed(toString(Text.takeError()));
  const std::string Json = cleanText(std::move(*Text));
  if (nestsTooDeeply(Json))
    return Malformed("it nests more than " + Twine(MaxJsonNesting) + " deep");
  Expected<json::Value> Root = json::parse(Json);
  if (!Root)
    return Malformed(toString(Root.takeError()));
  if (!Root->getAsArray())
    return Malformed("it is not a list");

  std::vector<Unit> Units;
  std::set<BitcodeCommand> Seen;
  for (const auto &[Index, Value] : enumerate(*Root->getAsArray())) {
    const json::Object *Entry = Value.getAsObject();
    const auto Args = Entry ? argumentsOf(*Entry) : std::vector<std::string>();
    if (Args.empty() || !Entry->getString("file"))
      return Malformed("entry " + Twine(Index + 1) + " has no file or command");
    const Path Directory = std::filesystem::absolute(Database).parent_path() /
                           Entry->getString("directory").value_or(".").str();
    Unit Next{(Directory / Entry->getString("file")->str()).lexically_normal()};
    if (StringRef(Next.Source.native()).ends_with_insensitive(".s")) {
      ++AssemblyCount;
      continue;
    }
    Next.Problem =
        toString(createBitcodeCommand(Args, Directory).moveInto(Next.Compile));
    if (!Next.Problem.empty() || Seen.insert(Next.Compile).second)
      Units.push_back(std::move(Next));
  }
  if (Units.empty())
    return Malformed("it lists no C or C++ file");
  std::ranges::stable_sort(Units, {}, &Unit::Source);
  return Units;
}

Path commonFolder(ArrayRef<Unit> Units) {
  Path Folder = Units.front().Source.parent_path();
  for (const Unit &Each : Units)
    while (!isContainedPath(Each.Source.lexically_relative(Folder).native()))
      Folder = Folder.parent_path();
  return Folder;
}

/// Names each unit, and then removes those that match one of \p Globs.
Error excludeUnits(std::vector<Unit> &Units, ArrayRef<std::string> Globs) {
  const Path Root = commonFolder(Units);
  std::map<Path, unsigned> VariantCounts;
  for (Unit &Each : Units) {
    const unsigned Variant = ++VariantCounts[Each.Source];
    Each.Name = Each.Source.lexically_relative(Root).string() +
                (Variant > 1 ? "." + utostr(Variant) : "");
  }
  v1::Submission Selection;
  Selection.mutable_filters()->Assign(Globs.begin(), Globs.end());
  ASSIGN_OR_RETURN(const FileFilter Filter, FileFilter::create(Selection));
  erase_if(Units, [&](const Unit &Each) {
    return !Globs.empty() &&
           (Filter.matches(Each.Source.lexically_relative(Root).native()) ||
            Filter.matches(Each.Compile.Program));
  });
  return Units.empty() ? inputError("--exclude matches every file")
                       : Error::success();
}

/// Replaces each unit with one for each of \p Configs.
Error expandConfigs(std::vector<Unit> &Units, ArrayRef<std::string> Configs) {
  ASSIGN_OR_RETURN(const auto Names, canonicalizeConfigs(Configs));
  if (Names.empty())
    return Error::success();
  for (const Unit &Original : std::exchange(Units, {}))
    for (const std::string &Name : Names) {
      ASSIGN_OR_RETURN(const ProgramConfig *Config, findConfig(Name));
      Unit &Copy = Units.emplace_back(Original);
      Copy.Compile.setConfig(*Config);
      Copy.Name = Name + "/" + Copy.Name;
    }
  return Error::success();
}

/// Replaces each unit with one for each of \p Targets.
Error expandTargets(std::vector<Unit> &Units, ArrayRef<std::string> Targets) {
  ASSIGN_OR_RETURN(const auto Names, canonicalTargets(Targets));
  if (Names.empty())
    return Error::success();
  for (const Unit &Original : std::exchange(Units, {}))
    for (const std::string &Name : Names) {
      const CrossTarget *Target = findCrossTarget(Name);
      if (!Target)
        return inputError("--targets cannot recompile for " + Name +
                          "; choose from " + join(defaultTargets(), ", "));
      if (!Target->hasHeaders())
        return inputError("the headers for " + Name + " are missing; install " +
                          Target->Package);
      Unit &Copy = Units.emplace_back(Original);
      Copy.Compile.setTarget(*Target);
      Copy.Name = Name + "/" + Copy.Name;
    }
  return Error::success();
}

void compileUnits(std::vector<Unit> &Units, const ImportOptions &Options) {
  DefaultThreadPool Pool(hardware_concurrency(Options.Jobs));
  for (Unit &Each : Units)
    if (Each.Problem.empty())
      Pool.async([&] {
        if (!Options.Clang.empty())
          Each.Compile.Args.front() = Options.Clang;
        Each.Problem =
            toString(compileToBitcode(Each.Compile, Each.IgnoredFlags)
                         .moveInto(Each.Bitcode));
      });
  Pool.wait();
}

/// An InputError if most units of some target do not compile.
Error checkFailures(const Path &Database, ArrayRef<Unit> Units) {
  std::map<StringRef, size_t> UnitCounts;
  std::map<StringRef, std::vector<const Unit *>> Failures;
  for (const Unit &Each : Units) {
    ++UnitCounts[Each.Compile.Target];
    if (Each.Bitcode.empty())
      Failures[Each.Compile.Target].push_back(&Each);
  }
  // A command that cannot be parsed has no target, and counts for the whole.
  UnitCounts[""] = Units.size();
  for (const auto &[Target, Failed] : Failures)
    if (2 * Failed.size() > UnitCounts[Target])
      return inputError(
          Twine(Failed.size()) + " of " + Twine(UnitCounts[Target]) +
          " files of " + Database.string() + " do not compile with clang" +
          (Target.empty() ? "" : " for " + Target.str()) + " (" +
          Failed[0]->Source.string() + ": " + toText(Failed[0]->Problem) +
          "); build the project first, or leave them out with --exclude");
  return Error::success();
}

} // namespace

Expected<ImportedSuite> packCompileCommands(const Path &Database,
                                            const ImportOptions &Options,
                                            StringRef DefaultProgram) {
  size_t AssemblyCount = 0;
  ASSIGN_OR_RETURN(std::vector<Unit> Units, readUnits(Database, AssemblyCount));
  size_t ExcludedCount = Units.size();
  RETURN_IF_ERROR(excludeUnits(Units, Options.Excludes));
  ExcludedCount -= Units.size();
  RETURN_IF_ERROR(expandConfigs(Units, Options.Configs));
  RETURN_IF_ERROR(expandTargets(Units, Options.Targets));
  compileUnits(Units, Options);
  RETURN_IF_ERROR(checkFailures(Database, Units));

  v1::FileSet Set;
  std::set<std::string> IgnoredFlags, Programs, Configs, Targets;
  size_t FailureCount = 0;
  for (Unit &Each : Units) {
    IgnoredFlags.insert_range(Each.IgnoredFlags);
    if (Each.Bitcode.empty()) {
      spdlog::warn("{} is left out: {}", Each.Name, Each.Problem);
      ++FailureCount;
      continue;
    }
    const BitcodeCommand &Compile = Each.Compile;
    const std::string Program =
        Compile.Program.empty() ? DefaultProgram.str() : Compile.Program;
    Programs.insert(Program);
    Configs.insert(Compile.Config);
    Targets.insert(Compile.Target);
    // Bitcode cannot hold a RUN line, so a test beside it names the level.
    const auto RemoveLineFeeds = [](StringRef Text) {
      return join(split(Text, '\n'), " ");
    };
    addFile(Set, Each.Name + ".ll",
            "; RUN: llc " + Compile.LlcFlags +
                " -relocation-model=pic < %s.bc\n; PROGRAM: " +
                RemoveLineFeeds(Program) +
                "\n; CONFIG: " + RemoveLineFeeds(Compile.Config) + "\n");
    addFile(Set, Each.Name + ".ll.bc", std::move(Each.Bitcode));
  }
  if (!IgnoredFlags.empty())
    spdlog::warn("clang does not know these flags, which are left out: {}",
                 join(IgnoredFlags, " "));
  if (Set.ByteSizeLong() > MaxDecompressedBytes)
    return inputError("the IR of " + Database.string() + " is larger than " +
                      Twine(MaxDecompressedBytes >> 20) +
                      " MiB; import a part of the project");
  return ImportedSuite{
      pack(Set),
      formatv(
          "files imported: {0} (programs: {1}; configs: {2}; targets: {3}); "
          "left out: {4} not compiling, {5} excluded, {6} in assembly",
          Units.size() - FailureCount, Programs.size(), join(Configs, ", "),
          join(Targets, ", "), FailureCount, ExcludedCount, AssemblyCount)};
}

} // namespace regbench
