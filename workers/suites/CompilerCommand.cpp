#include "workers/suites/CompilerCommand.h"

#include "support/Error.h"
#include "support/Process.h"
#include "support/Targets.h"
#include "workers/suites/ModuleFacts.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace regbench {
namespace {

/// Flags whose next argument names an output.
constexpr StringRef OutputFlags[] = {"-o",
                                     "--output",
                                     "-MF",
                                     "-MT",
                                     "-MQ",
                                     "-MJ",
                                     "--serialize-diagnostics",
                                     "-aux-info"};
/// Prefixes of flags that write files or change the kind of output.
constexpr StringRef OutputPrefixes[] = {"-o",
                                        "--output=",
                                        "-M",
                                        "-Wp,-M",
                                        "-flto",
                                        "-save-",
                                        "--save-",
                                        "-ftime-trace",
                                        "--coverage",
                                        "-coverage",
                                        "-ftest-coverage",
                                        "-fstack-usage",
                                        "-gsplit-dwarf",
                                        "-fsave-optimization-record",
                                        "-foptimization-record-",
                                        "-fmodule-output"};

/// \p Args from the compiler on, without the wrappers before it.
ArrayRef<const char *> dropWrappers(ArrayRef<const char *> Args) {
  const Regex Compiler(
      "^([^-=][^=]*-)?(g?cc|[cg]\\+\\+|clang(\\+\\+)?|icp?x)(-[0-9.]+)?$");
  for (size_t I = 0; I < Args.size(); ++I) {
    const StringRef Arg = Args[I];
    if (Arg == "-x")
      ++I;
    else if (!Arg.starts_with("-") && !Arg.contains('=') &&
             Compiler.match(sys::path::filename(Arg)))
      return Args.drop_front(I);
  }
  return Args;
}

/// The target in "CMakeFiles/TARGET.dir/a.o" or in Meson's "TARGET.p/a.o".
std::string findBuildTarget(StringRef Output) {
  for (StringRef Directory : split(sys::path::parent_path(Output), '/'))
    if (Directory.consume_back(".dir") || Directory.consume_back(".p"))
      return Directory.str();
  return "";
}

} // namespace

void BitcodeCommand::setConfig(const ProgramConfig &NewConfig) {
  append_values(Args, NewConfig.ClangLevel.str(),
                NewConfig.HasDebugInfo ? "-g" : "-g0");
  LlcFlags = NewConfig.LlcFlags;
  Config = NewConfig.Name;
}

void BitcodeCommand::setTarget(const CrossTarget &NewTarget) {
  if (std::exchange(Target, NewTarget.Name.str()) == NewTarget.Name)
    return;
  std::vector<std::string> Kept;
  for (size_t I = 0; I < Args.size(); ++I) {
    const StringRef Arg = Args[I];
    if (is_contained({"-target", "--sysroot", "-mllvm"}, Arg))
      ++I;
    else if (!Arg.starts_with("-m") && !Arg.starts_with("--target=") &&
             !Arg.starts_with("--sysroot=") &&
             !Arg.starts_with("-fcf-protection"))
      Kept.push_back(Args[I]);
  }
  Args = std::move(Kept);
  append_range(Args, NewTarget.getClangFlags());
}

Expected<BitcodeCommand> createBitcodeCommand(ArrayRef<std::string> Args,
                                              const Path &Directory) {
  SmallVector<const char *> Expanded;
  for (const std::string &Arg : Args)
    Expanded.push_back(Arg.c_str());
  BumpPtrAllocator Allocator;
  RETURN_IF_ERROR(cl::ExpansionContext(Allocator, cl::TokenizeGNUCommandLine)
                      .setCurrentDir(Directory.native())
                      .expandResponseFiles(Expanded));
  if (Expanded.empty())
    return inputError("the command is empty");
  const ArrayRef<const char *> Original = dropWrappers(Expanded);

  BitcodeCommand Result{Directory, {"clang-22"}};
  std::string Triple = sys::getDefaultTargetTriple();
  StringRef Level;
  bool HasDebugInfo = false;
  const Regex DebugFlag("^-g((gdb)?[0-3]?|dwarf(-[2-5])?)$");
  const StringRef Driver = sys::path::filename(Original[0]);
  if (Driver.contains("++"))
    Result.Args.emplace_back("--driver-mode=g++");
  // A cross compiler's name starts with its triple.
  for (const StringRef Name : {"-gcc", "-g++", "-clang"})
    if (const StringRef Prefix = Driver.split(Name).first;
        Prefix != Driver && Prefix.contains('-'))
      Result.Args.push_back("--target=" + (Triple = Prefix));
  for (size_t I = 1; I < Original.size(); ++I) {
    const StringRef Arg = Original[I];
    const StringRef Next = I + 1 < Original.size() ? Original[I + 1] : "";
    if (Arg.starts_with("-o"))
      Result.Program = findBuildTarget(Arg == "-o" ? Next : Arg.drop_front(2));
    if (is_contained(OutputFlags, Arg)) {
      ++I;
      continue;
    }
    if (Arg == "-S" || any_of(OutputPrefixes, [&](StringRef Prefix) {
          return Arg.starts_with(Prefix);
        }))
      continue;
    if (Arg.starts_with("-O"))
      Level = Arg;
    else if (DebugFlag.match(Arg))
      HasDebugInfo = !Arg.ends_with("0");
    else if (Arg == "-target" || Arg.starts_with("--target="))
      Triple = Arg == "-target" ? Next : Arg.split('=').second;
    Result.Args.push_back(Arg.str());
  }
  // A debug build names no level. Neither does a build with no build type,
  // which says nothing about the level that the project is released at.
  if (Level.empty())
    Result.Args.emplace_back(Level = HasDebugInfo ? "-O0" : "-O2");
  Result.LlcFlags = StringSwitch<StringRef>(Level)
                        .Case("-O0", "-O0")
                        .Cases({"-O", "-O1", "-Og"}, "-O1")
                        .Cases({"-O2", "-Os", "-Oz"}, "-O2")
                        .Default("-O3");
  Result.Config = Level.drop_front().str() + (HasDebugInfo ? "-g" : "");
  Result.Target = targetOfTriple(Triple);
  Result.Args.insert(Result.Args.end(), {"-w", "-fno-color-diagnostics", "-c",
                                         "-emit-llvm", "-o", "-"});
  return Result;
}

Expected<std::string> compileToBitcode(BitcodeCommand Compile,
                                       std::vector<std::string> &IgnoredFlags) {
  const Regex UnknownFlag(
      "error: (unknown argument|unsupported option):? '([^']+)'");
  while (true) {
    Command Clang{.Args = Compile.Args};
    Clang.Folder = Compile.Directory;
    ASSIGN_OR_RETURN(CommandResult Result, runCommand(Clang));
    if (Result.succeeded() && isBitcode(Result.Stdout))
      return std::move(Result.Stdout);
    SmallVector<StringRef> Match;
    for (const StringRef Line : split(Result.Stderr, '\n'))
      if (UnknownFlag.match(Line, &Match) && std::erase(Compile.Args, Match[2]))
        IgnoredFlags.emplace_back(Match[2]);
    if (Compile.Args == Clang.Args)
      return inputError(getFirstError(Result.Stderr));
  }
}

} // namespace regbench
