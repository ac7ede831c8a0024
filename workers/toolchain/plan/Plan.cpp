#include "workers/toolchain/plan/Plan.h"

#include "support/Error.h"
#include "support/Targets.h"
#include "workers/toolchain/plan/Commands.h"
#include "workers/toolchain/source/Checkout.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace fs = std::filesystem;

namespace regbench::toolchain {
namespace {

constexpr StringLiteral Programs[] = {Llc, "llvm-tblgen", "llvm-min-tblgen"};

/// The Ninja target whose commands include those of every tool.
constexpr StringLiteral AllPrograms = "all";

bool isReadByCMake(StringRef File) {
  return File.ends_with("/CMakeLists.txt") || File.ends_with(".cmake") ||
         File.ends_with(".in") || File.starts_with("src/llvm/cmake/");
}

/// The generated headers by their paths, and each program's commands by its
/// name.
Expected<FileIds> runCMake(Workspace &Work, const Snapshot &Files,
                           const std::vector<std::string> &Command,
                           Tier Where) {
  Work.report("Configuring " + Files.Name);
  RETURN_IF_ERROR(Work.checkOut(Files));
  RETURN_IF_ERROR(invalidateCheckout(Work.folder()));
  RETURN_IF_ERROR(Work.run(Files, Command, "build").takeError());
  RETURN_IF_ERROR(
      Work.run(Files, {Work.getHost().Ninja, "-Cbuild", "llvm_vcsrevision_h"},
               "build")
          .takeError());
  RETURN_IF_ERROR(Work.verifyAllFiles(Files));
  FileIds Outputs;
  for (StringRef Program :
       concat<const StringLiteral>(ArrayRef(Programs), ArrayRef(AllPrograms))) {
    ASSIGN_OR_RETURN(std::string Commands,
                     Work.run(Files,
                              {Work.getHost().Ninja, "-Cbuild", "-t",
                               "commands", Program.str()},
                              "build"));
    ASSIGN_OR_RETURN(
        Outputs[Program.str()],
        Work.cache().addBlob(
            Where,
            normalizeCommands(Commands, {{Work.folder().string() + "/", ""}})));
  }
  std::error_code Code;
  for (const auto &Entry :
       fs::recursive_directory_iterator(Work.folder() / "build", Code)) {
    const std::string File = Entry.path().lexically_relative(Work.folder());
    if ((!is_contained({".h", ".def", ".inc"}, sys::path::extension(File)) &&
         !File.ends_with("-driver.cpp")) ||
        StringRef(File).starts_with("build/tools/llvm-config/"))
      continue;
    ASSIGN_OR_RETURN(std::string Content, readFile(Entry.path()));
    ASSIGN_OR_RETURN(Outputs[File], Work.cache().addBlob(Where, Content));
  }
  return Outputs;
}

} // namespace

std::vector<std::string> createCMakeCommand(const HostToolchain &Host,
                                            ArrayRef<std::string> Targets,
                                            bool Assertions) {
  std::vector<std::string> Usual, Others;
  for (const std::string &Target : Targets)
    (is_contained(defaultTargets(), Target) ? Usual : Others).push_back(Target);
  std::vector<std::string> Args = Host.getCMakeCommand();
  append_values(Args, "-Ssrc/llvm", "-Bbuild", "-DCMAKE_BUILD_TYPE=Release",
                // PrecompiledHeaders.h adds them to the plain commands.
                "-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON",
                "-DCMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG",
                "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG",
                "-DLLVM_TARGETS_TO_BUILD=" + join(Usual, ";"),
                // This list takes any target, experimental or not.
                "-DLLVM_EXPERIMENTAL_TARGETS_TO_BUILD=" + join(Others, ";"),
                std::string("-DLLVM_HOST_TRIPLE=") + LLVM_HOST_TRIPLE,
                "-DLLVM_ENABLE_RTTI=ON", "-DLLVM_ENABLE_DUMP=ON",
                "-DLLVM_VERSION_SUFFIX=",
                std::string("-DLLVM_ENABLE_ASSERTIONS=") +
                    (Assertions ? "ON" : "OFF"));
  // Nothing is timed with assertions, and this level builds sooner.
  if (Assertions)
    Args.emplace_back("-DCMAKE_CXX_FLAGS_RELEASE=-O1");
  for (StringRef Off :
       {"ENABLE_WARNINGS", "ENABLE_BINDINGS", "ENABLE_LIBEDIT",
        "ENABLE_LIBXML2", "ENABLE_LIBPFM", "APPEND_VC_REV", "INCLUDE_TESTS",
        "INCLUDE_EXAMPLES", "INCLUDE_BENCHMARKS", "INCLUDE_DOCS",
        "INCLUDE_RUNTIMES"})
    Args.push_back(("-DLLVM_" + Off + "=OFF").str());
  return Args;
}

Error addProgram(const Workspace &Work, Tree &Side,
                 const std::string &Program) {
  const auto It = Side.Commands.find(Program);
  ASSIGN_OR_RETURN(
      const std::string Commands,
      Work.cache().readBlob(It == Side.Commands.end()
                                ? Side.Commands.at(AllPrograms.str())
                                : It->second));
  ProgramPlan Steps = CommandGraph::parse(Commands).getProgram(Program);
  if (Steps.Units.empty() ||
      any_of(make_second_range(Steps.Units),
             [](const Unit &U) { return U.Args.empty(); }))
    return inputError(Side.Files.Name + " builds " + Program +
                      " in a way that regbench cannot follow; build both " +
                      "sides yourself and use --base-llc and --head-llc");
  // Debug information changes no code, and is most of an object's size.
  for (Unit &Source : make_second_range(Steps.Units))
    std::erase_if(Source.Args,
                  [](StringRef Arg) { return Arg.starts_with("-g"); });
  Side.Programs[Program] = std::move(Steps);
  return Error::success();
}

Error configure(Workspace &Work, Tree &Side,
                const std::vector<std::string> &Command) {
  Snapshot &Files = Side.Files;
  std::vector<std::string> Inputs, Parts = Command;
  for (const auto &[File, Id] : Files.Sources)
    if (isReadByCMake(File)) {
      Inputs.push_back(File);
      Parts.push_back(File + Id);
    }
  const std::string Key = Work.keyOf(std::move(Parts));
  std::optional<FileIds> Outputs = Work.findResult(Key);
  if (!Outputs) {
    const Tier Where = Work.tierOf(Files, Inputs);
    ASSIGN_OR_RETURN(Outputs, runCMake(Work, Files, Command, Where));
    RETURN_IF_ERROR(Work.addResult(Where, Key, *Outputs));
  }

  for (const auto &[Name, Digest] : *Outputs)
    (Name.starts_with("build/") ? Files.Generated : Side.Commands)[Name] =
        Digest;
  for (const StringRef Program : Programs)
    RETURN_IF_ERROR(addProgram(Work, Side, Program.str()));
  return Error::success();
}

Scope scopeOf(StringRef File) {
  if (!File.consume_front("src/llvm/"))
    File.consume_front("build/");
  if (!File.consume_front("lib/Target/"))
    return "";
  const auto [Target, Rest] = File.split('/');
  return Rest.empty() || Target == "CMakeFiles" ? "" : Target.str();
}

Scopes listScopes(const UnitSet &Units) {
  Scopes Result;
  for (const std::string &Object : Units)
    Result.insert(scopeOf(Object));
  return Result;
}

UnitSet listUnits(const ProgramPlan &Program, const Scopes &Linked) {
  UnitSet Units;
  for (const std::string &Object : make_first_range(Program.Units))
    // The release's copy needs libz3, and llc never calls it.
    if (Linked.contains(scopeOf(Object)) &&
        !Object.ends_with("/Z3Solver.cpp.o"))
      Units.insert(Object);
  return Units;
}

} // namespace regbench::toolchain
