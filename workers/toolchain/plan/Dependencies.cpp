#include "workers/toolchain/plan/Dependencies.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "support/Parallel.h"
#include "workers/toolchain/plan/MakeRules.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace regbench::toolchain {

Action compilerAction(const std::string &Object, const Unit &Source,
                      ArrayRef<std::string> Flags, StringRef Output) {
  Action Result{.Args = Source.Args, .Step = Object};
  append_range(Result.Args, Flags);
  append_values(Result.Args, Source.Source, "-MD", "-MF", Action::DepFile.str(),
                "-o", (Action::Out + "/" + Output).str());
  return Result;
}

/// clang-scan-deps would resolve includes as clang does, and not as that
/// compiler.
static Expected<std::vector<MakeRule>> scanWithCustomDriver(
    const Workspace &Work,
    const std::map<std::string, std::vector<std::string>> &Commands) {
  const auto List = to_vector(Commands);
  std::vector<std::string> Rules(List.size());
  RETURN_IF_ERROR(
      runInParallel(Work.jobs(), List.size(), [&](size_t Index) -> Error {
        auto Args = List[Index].second;
        std::erase(Args, "-c");
        append_values(Args, "-M", "-MT", List[Index].first);
        ASSIGN_OR_RETURN(const CommandResult Result, Work.runTool(Args, "out"));
        if (Result.succeeded())
          Rules[Index] = Result.Stdout;
        return Error::success();
      }));
  return parseMakeRules(join(Rules, "\n"), Work.folder());
}

Expected<std::vector<MakeRule>> scanDependencies(
    const Workspace &Work,
    const std::map<std::string, std::vector<std::string>> &Commands) {
  if (!Work.getHost().CustomDriver.empty())
    return scanWithCustomDriver(Work, Commands);
  json::Array Database;
  for (auto [Output, Args] : Commands) {
    append_values(Args, "-o", Output);
    Database.push_back(json::Object{{"directory", Work.folder().string()},
                                    {"file", Output},
                                    {"arguments", Args}});
  }
  RETURN_IF_ERROR(
      writeFile(Work.folder() / "out/units.json",
                formatv("{0}", json::Value(std::move(Database))).str()));
  ASSIGN_OR_RETURN(
      const CommandResult Result,
      Work.runTool({Work.getHost().ClangDirectory / "clang-scan-deps",
                    "-format=make", "-compilation-database=out/units.json",
                    "-j", utostr(Work.jobs())},
                   "out"));
  if (Result.Status.Signal)
    return failure("clang-scan-deps ended with signal " +
                   Twine(Result.Status.Signal));
  return parseMakeRules(Result.Stdout, Work.folder());
}

/// A line for each file that the units read: its path and then those units,
/// separated by tabs.
static Expected<std::string> scan(Workspace &Work, const Snapshot &Release,
                                  const std::map<std::string, Unit> &Units) {
  std::map<std::string, std::vector<std::string>> Commands;
  for (const auto &[Object, Source] : Units)
    append_values(Commands[Object] = Source.Args, "-c", Source.Source);
  RETURN_IF_ERROR(Work.checkOut(Release));
  ASSIGN_OR_RETURN(const auto Rules, scanDependencies(Work, Commands));
  RETURN_IF_ERROR(Work.verifyAllFiles(Release));

  std::map<std::string, std::string> Readers;
  size_t Scanned = 0;
  for (const MakeRule &Rule : Rules) {
    const auto Found = Units.find(Rule.Target);
    Scanned +=
        Found != Units.end() && is_contained(Rule.Inputs, Found->second.Source);
    for (const std::string &Input : Rule.Inputs)
      Readers[Input] += "\t" + Rule.Target;
  }
  if (Scanned != Units.size())
    return failure("clang-scan-deps accounted for " + Twine(Scanned) + " of " +
                   Twine(Units.size()) + " units");
  std::string Lines;
  for (const auto &[File, Objects] : Readers)
    Lines += File + Objects + "\n";
  return Lines;
}

Expected<std::vector<std::string>>
unitsReadingChanges(Workspace &Work, const Snapshot &Release,
                    const Snapshot &Side, const ProgramPlan &Program,
                    const Scope &Within) {
  std::map<std::string, Unit> Units;
  std::vector<std::string> Parts = {"readers", Release.Source.Tree};
  std::set<StringRef> Reached;
  for (const auto &[Object, What] : Program.Units)
    // clang-scan-deps passes over assembly, which may so read anything.
    if (scopeOf(Object) == Within && What.Source.ends_with(".S")) {
      Reached.insert(Object);
    } else if (scopeOf(Object) == Within) {
      Units[Object] = What;
      Parts.push_back(Object + join(What.Args, " "));
    }
  const Path Name = Path("scans") / Work.keyOf(std::move(Parts));
  std::optional<std::string> Packed = Work.cache().readRecord(Name);
  if (!Packed) {
    Work.report("Scanning the includes of " +
                (Within.empty() ? "LLVM" : Within));
    ASSIGN_OR_RETURN(const std::string Lines, scan(Work, Release, Units));
    Packed = compress(Lines);
    RETURN_IF_ERROR(Work.cache().writeRecord(
        Release.Side ? Tier::Private : Tier::Shared, Name, *Packed));
  }

  ASSIGN_OR_RETURN(const std::string Lines, decompress(*Packed));
  for (StringRef Line : split(Lines, '\n')) {
    const auto [File, Objects] = Line.split('\t');
    if (Release.idOf(File) != Side.idOf(File))
      for (StringRef Object : split(Objects, '\t'))
        Reached.insert(Object);
  }
  return std::vector<std::string>(Reached.begin(), Reached.end());
}

} // namespace regbench::toolchain
