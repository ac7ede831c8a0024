#include "workers/toolchain/baseline/BuildDirectory.h"

#include "support/Bytes.h"
#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regbench::toolchain {

Expected<BuildDirectory> BuildDirectory::open(const Path &Directory) {
  const auto Refuse = [&](const Twine &Cause) {
    return inputError("--build-dir " + Directory.string() + " " + Cause);
  };
  const auto Text = expectedToOptional(readFile(Directory / "CMakeCache.txt"));
  if (!Text)
    return Refuse(
        "has no CMakeCache.txt; give the directory in which you run ninja");
  BuildDirectory Result;
  const Regex Entry("^([^#/\"][^:]*):([A-Z]+)=(.*)$");
  SmallVector<StringRef> Match;
  for (const StringRef Line : split(*Text, '\n'))
    if (Entry.match(Line, &Match))
      Result.Entries[Match[1].str()] = {Match[2].str(), Match[3].str()};

  Result.Directory = Result.getValue("CMAKE_CACHEFILE_DIR");
  const Path Source = Result.getValue("CMAKE_HOME_DIRECTORY");
  Result.SourceRoot = Source.parent_path();
  if (Result.getValue("CMAKE_GENERATOR") != "Ninja")
    return Refuse("was made for " + Result.getValue("CMAKE_GENERATOR") +
                  "; give a build made with -G Ninja");
  if (!sys::fs::equivalent(Result.Directory.native(), Directory.native()))
    return Refuse("was configured as " + Result.Directory.string() +
                  " and then moved or copied; configure and build it again");
  const auto TargetList = expectedToOptional(
      readFile(Directory / "include/llvm/Config/Targets.def"));
  if (!TargetList || Source.filename() != "llvm")
    return Refuse("is not a configured build of llvm-project/llvm");
  for (StringRef Line : split(*TargetList, '\n'))
    if (Line.consume_front("LLVM_TARGET("))
      Result.Targets.emplace_back(Line.split(')').first);
  return Result;
}

std::string BuildDirectory::getValue(const std::string &Name) const {
  const auto It = Entries.find(Name);
  return It == Entries.end() ? "" : It->second.Value;
}

// The results of CMake's checks are passed too, so that they are not repeated
// in another environment with another outcome.
std::vector<std::string>
BuildDirectory::createCMakeCommand(const HostToolchain &Host) const {
  const Regex Omitted(
      "-(ADVANCED|MODIFIED|STRINGS)$|_LAUNCHER$|^LLVM_(TOOL|EXTERNAL)_|"
      "^LLVM_(TABLEGEN|NATIVE_TOOL_DIR|CCACHE_.*)$|^CMAKE_MAKE_PROGRAM$");
  std::vector<std::string> Args = {
      Host.CMake, "-GNinja", "-Ssrc/llvm", "-Bbuild",
      "-DCMAKE_MAKE_PROGRAM=" + Host.Ninja.string()};
  for (const auto &[Name, Entry] : Entries) {
    const bool IsCMakeState =
        Entry.Type == "STATIC" ||
        (Entry.Type == "INTERNAL" && Name.starts_with("CMAKE_") &&
         !Name.starts_with("CMAKE_HAVE_"));
    const std::string Value = Entry.Value + "/";
    if (!IsCMakeState && !Omitted.match(Name) &&
        !Value.starts_with(Directory.string() + "/") &&
        !Value.starts_with(SourceRoot.string() + "/"))
      Args.push_back("-D" + Name + ":" + Entry.Type + "=" + Entry.Value);
  }
  // A workspace has only what llc and the tools need.
  append_values(Args, "-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON",
                "-DLLVM_ENABLE_PROJECTS=", "-DLLVM_ENABLE_RUNTIMES=");
  for (const StringRef Name :
       {"APPEND_VC_REV", "ENABLE_BINDINGS", "INCLUDE_BENCHMARKS",
        "INCLUDE_DOCS", "INCLUDE_EXAMPLES", "INCLUDE_RUNTIMES", "INCLUDE_TESTS",
        "OPTIMIZED_TABLEGEN"})
    Args.push_back(("-DLLVM_" + Name + "=OFF").str());
  for (const StringRef Name :
       {"BUILD_TOOLS", "BUILD_UTILS", "INCLUDE_TOOLS", "INCLUDE_UTILS"})
    Args.push_back(("-DLLVM_" + Name + "=ON").str());
  return Args;
}

Expected<std::shared_ptr<const HostToolchain>>
BuildDirectory::deriveHost(const HostToolchain &Host) const {
  ASSIGN_OR_RETURN(const std::string Commands, listCommands(Llc.str()));
  const CommandGraph Graph = parseCommands(Commands);
  const auto Link = Graph.Links.find("bin/llc");
  if (Link == Graph.Links.end())
    return inputError("Ninja finds no llc in " + Directory.string() +
                      "; check that `ninja llc` works there");

  auto Derived = std::make_shared<HostToolchain>(Host);
  Derived->CustomDriver = {getValue("CMAKE_CXX_COMPILER")};
  const Regex Unsupported("^-f(lto|sanitize=|profile-(instr-)?generate|"
                          "coverage-mapping)|^--coverage$");
  const Regex SelectsRuntime(
      "^(-stdlib=|--?rtlib=|--?unwindlib=|--sysroot=|--gcc-|--target=|-static-"
      "lib|-pthread$|-L/|-Wl,-rpath,/)");
  for (const std::string &Word : Link->second) {
    if (Unsupported.match(Word))
      return inputError(Directory.string() + " is built with " + Word +
                        ", whose objects regbench cannot relink and count; "
                        "give a plain build");
    if (SelectsRuntime.match(Word))
      Derived->CustomDriver.push_back(Word);
  }
  const std::string &Compiler = Derived->CustomDriver.front();
  const auto Version = expectedToOptional(
      runCommand({.Args = {Compiler, "-v"}, .Environment = {"LC_ALL=C"}}));
  if (!Version || !Version->succeeded())
    return inputError("cannot run " + Compiler + ", the compiler of " +
                      Directory.string());
  Derived->IsGcc = !Version->Stderr.contains("clang version");
  Derived->Digest =
      digestOfParts({Host.Digest, join(Derived->CustomDriver, "\n"),
                     Version->Stderr, computeStatusDigest({Compiler})});
  return Derived;
}

Expected<CommandResult>
BuildDirectory::runNinja(ArrayRef<std::string> Args) const {
  Command Ninja{.Args = {getValue("CMAKE_MAKE_PROGRAM"), "-n"},
                .Folder = Directory,
                .Environment = {"NINJA_STATUS="}};
  append_range(Ninja.Args, Args);
  Expected<CommandResult> Result = runCommand(Ninja);
  if (!Result)
    return inputError("cannot run the Ninja of " + Directory.string() + ": " +
                      toString(Result.takeError()));
  return Result;
}

Expected<std::string>
BuildDirectory::listCommands(const std::string &Target) const {
  ASSIGN_OR_RETURN(CommandResult Result, runNinja({"-t", "commands", Target}));
  return Result.succeeded() ? std::move(Result.Stdout) : "";
}

CommandGraph BuildDirectory::parseCommands(StringRef Commands) const {
  PathReplacements Replacements = {{Directory.string() + "/", "build/"},
                                   {SourceRoot.string() + "/", "src/"}};
  // Either directory can be inside the other.
  if (Replacements[0].first.size() < Replacements[1].first.size())
    std::swap(Replacements[0], Replacements[1]);
  return CommandGraph::parse(normalizeCommands(Commands, Replacements));
}

std::optional<Path> findBuildDirectory(const Path &Repository) {
  std::set<Path> Candidates;
  std::error_code Code;
  for (const char *Parent : {"", "llvm", "build"})
    for (std::filesystem::directory_iterator It(Repository / Parent, Code), End;
         It != End; It.increment(Code))
      if (sys::fs::exists((It->path() / "bin/llc").native()))
        Candidates.insert(It->path());
  for (const Path &Candidate : Candidates)
    if (const auto Opened = expectedToOptional(BuildDirectory::open(Candidate));
        Opened && Opened->isOptimized() &&
        sys::fs::equivalent(Opened->getSourceRoot().native(),
                            Repository.native()))
      return Candidate;
  return std::nullopt;
}

} // namespace regbench::toolchain
