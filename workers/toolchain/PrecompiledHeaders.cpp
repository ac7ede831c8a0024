#include "workers/toolchain/PrecompiledHeaders.h"

#include "support/Bytes.h"
#include "support/Parallel.h"
#include "workers/toolchain/Preamble.h"
#include "workers/toolchain/plan/Dependencies.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench::toolchain {
namespace {

constexpr StringLiteral SupportHeader =
#include "workers/toolchain/pch/Support.def.inc"
    ;
constexpr StringLiteral IrHeader =
#include "workers/toolchain/pch/IR.def.inc"
#include "workers/toolchain/pch/Support.def.inc"
    ;
constexpr StringLiteral CodeGenHeader =
#include "workers/toolchain/pch/CodeGen.def.inc"
#include "workers/toolchain/pch/IR.def.inc"
#include "workers/toolchain/pch/Support.def.inc"
    ;

/// The arguments of \p Step up to its source file.
ArrayRef<std::string> getCompileCommand(const Action &Step) {
  return ArrayRef(Step.Args).take_until(
      [](StringRef Arg) { return Arg == "-MD"; });
}

/// The flags of \p Step that a precompiled header depends on. With \p
/// IgnoresVisibility, the compiler applies -fvisibility when it reads the
/// header.
std::vector<std::string> getSharedFlags(const Action &Step,
                                        bool IgnoresVisibility) {
  std::vector<std::string> Flags = getCompileCommand(Step).drop_back().vec();
  std::erase_if(Flags, [&](StringRef Flag) {
    if (Flag.starts_with("-Werror") ||
        (IgnoresVisibility && Flag == "-fvisibility=hidden"))
      return true;
    if (Flag.starts_with("-DLLVM") && Flag.ends_with("_EXPORTS"))
      return Flag != "-DLLVM_EXPORTS";
    return Flag.starts_with("-I") && Flag != "-Ibuild/include" &&
           Flag != "-Isrc/llvm/include";
  });
  return Flags;
}

/// Gives the flags that use the header, or none if \p Text does not compile
/// with
/// \p Args. An earlier batch of the same checkout may have left the header.
Expected<std::vector<std::string>>
precompileHeader(const Workspace &Work, std::vector<std::string> Args,
                 StringRef Text) {
  const bool IsGcc = Work.getHost().IsGcc;
  const std::string Directory =
      "out/pch-" + digestOf(join(Args, " ") + Text.str()).substr(0, 16);
  const std::string Header = Directory + "/header.h",
                    Output = Header + (IsGcc ? ".gch" : ".pch");
  const ContentStore Outputs(Work.folder());
  if (!Outputs.findFile(Output)) {
    RETURN_IF_ERROR(writeFile(Work.folder() / Header, Text));
    if (!IsGcc)
      Args.emplace_back("-fpch-instantiate-templates");
    append_values(Args, "-xc++-header", Header, "-o", Output);
    ASSIGN_OR_RETURN(const bool IsCompiled,
                     runPrecompiler(Work, Args, Directory));
    if (!IsCompiled)
      return std::vector<std::string>();
    RETURN_IF_ERROR(
        Outputs.addFile(Output, Work.folder() / Output).takeError());
  }
  if (IsGcc)
    return std::vector<std::string>{"-include", Header};
  return std::vector<std::string>{"-include-pch", Output};
}

} // namespace

Expected<bool> runPrecompiler(const Workspace &Work,
                              const std::vector<std::string> &Args,
                              const Path &Directory) {
  ASSIGN_OR_RETURN(const CommandResult Result, Work.runTool(Args, Directory));
  if (isSentFromOutside(Result.Status.Signal))
    return failure("the compiler was killed; the machine may be out of memory");
  return Result.succeeded();
}

StringRef selectPrecompiledHeader(StringRef Source) {
  if (!Source.ends_with(".cpp") || !Source.consume_front("src/llvm/"))
    return "";
  SmallVector<StringRef> Components;
  Source.split(Components, '/');
  const StringRef Library = Components.front() == "lib" ? Components[1] : "";
  const auto HasComponent = [&](std::initializer_list<StringRef> Names) {
    return any_of(
        Names, [&](StringRef Name) { return is_contained(Components, Name); });
  };
  // Demangle cannot use Support.
  if (Library == "Demangle")
    return "";
  if (is_contained({"CodeGen", "Passes"}, Library) ||
      (Library == "Target" && Components.size() > 3 &&
       !HasComponent({"AsmParser", "Disassembler", "MCTargetDesc", "TargetInfo",
                      "Utils"})))
    return CodeGenHeader;
  if (is_contained({"Analysis", "AsmParser", "Bitcode", "Frontend", "IR",
                    "Linker", "SandboxIR", "Transforms"},
                   Library))
    return IrHeader;
  return SupportHeader;
}

Expected<PrecompiledHeaders>
PrecompiledHeaders::build(const Workspace &Work, const Snapshot &Files,
                          ArrayRef<const Action *> Actions) {
  std::map<std::pair<std::vector<std::string>, StringRef>,
           std::vector<std::string>>
      StepsByHeader;
  std::map<std::string, std::vector<std::string>> Commands;
  for (const Action *Step : Actions) {
    if (Step->PrecompiledHeader.empty())
      continue;
    const bool IsPreamble = Step->PrecompiledHeader == PreambleHeader;
    StepsByHeader[{IsPreamble ? getCompileCommand(*Step).vec()
                              : getSharedFlags(
                                    *Step, Work.getHost().CustomDriver.empty()),
                   Step->PrecompiledHeader}]
        .push_back(Step->Step);
    Commands[Step->Step] = getCompileCommand(*Step);
  }
  PrecompiledHeaders Result;
  if (Commands.empty())
    return Result;

  ASSIGN_OR_RETURN(std::vector<MakeRule> Rules,
                   scanDependencies(Work, Commands));
  for (MakeRule &Rule : Rules)
    Result.UsesByStep[Rule.Target].Inputs = std::move(Rule.Inputs);
  RETURN_IF_ERROR(runInParallel(
      Work.jobs(), StepsByHeader.size(), [&](size_t Index) -> Error {
        const auto &[Key, Steps] = *std::next(StepsByHeader.begin(), Index);
        const auto &[Args, Header] = Key;
        const auto Scanned = Result.UsesByStep.find(Steps.front());
        if (Header == PreambleHeader && Scanned == Result.UsesByStep.end())
          return Error::success();
        ASSIGN_OR_RETURN(
            const auto Flags,
            Header == PreambleHeader
                ? obtainPreamble(Work, Files, Args, Scanned->second.Inputs)
                : precompileHeader(Work, Args, Header));
        for (const std::string &Step : Steps)
          if (const auto It = Result.UsesByStep.find(Step);
              It != Result.UsesByStep.end())
            It->second.Flags = Flags;
        return Error::success();
      }));
  return Result;
}

const PrecompiledHeaders::Use *
PrecompiledHeaders::findUse(const Action &Step) const {
  const auto It = UsesByStep.find(Step.Step);
  return It == UsesByStep.end() || It->second.Flags.empty() ? nullptr
                                                            : &It->second;
}

} // namespace regbench::toolchain
