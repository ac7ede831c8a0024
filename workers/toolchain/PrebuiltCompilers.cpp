#include "workers/toolchain/PrebuiltCompilers.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "support/MergeBase.h"
#include "support/Targets.h"
#include "workers/toolchain/Release.h"
#include "workers/toolchain/cache/Cache.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

#include <set>

#include <unistd.h>

using namespace llvm;

namespace regbench::toolchain {
namespace {

class PrebuiltCompiler : public Compiler {
public:
  const v1::CompilerInfo &info() const override { return Info; }
  Expected<Path> llc(unsigned) override { return Program; }
  Expected<std::optional<Path>> companion() override { return std::nullopt; }

  Path Program;
  v1::CompilerInfo Info;
  std::set<std::string> Targets;
};

Error notAnLlc(const Path &Program, const Twine &Reason) {
  return inputError(Program.string() + " is not an llc (" + Reason +
                    "); give the path of bin/llc in an LLVM build");
}

Expected<std::string> ask(const Path &Program, const char *Flag) {
  Expected<CommandResult> Result =
      runCommand({.Args = {Program, Flag},

                  .View = viewOfProgram(Program),
                  .Timeout = std::chrono::seconds(30)});
  if (!Result)
    return notAnLlc(Program, toString(Result.takeError()));
  if (!Result->succeeded())
    return notAnLlc(Program,
                    Twine(Flag) + " failed: " +
                        toText(StringRef(Result->Stderr).split('\n').first));
  return std::move(Result->Stdout);
}

/// Covers the program and the LLVM libraries that it loads.
Expected<std::string> digestOfCompiler(const Path &Program,
                                       const Cache &Store) {
  ASSIGN_OR_RETURN(std::vector<Path> Files,
                   listSharedLibraries(Program, viewOfProgram(Program)));
  std::erase_if(Files, [](const Path &Library) {
    return !Library.filename().native().contains("LLVM");
  });
  Files.push_back(Program);
  return Store.getStore(Tier::Private).computeDigest(Files);
}

Expected<std::shared_ptr<PrebuiltCompiler>> inspect(const Path &Program,
                                                    const Cache &Store) {
  file_magic Kind;
  if (const std::error_code Code = identify_magic(Program.string(), Kind))
    return notAnLlc(Program, Code.message());
  if (Kind != file_magic::elf_executable &&
      Kind != file_magic::elf_shared_object)
    return notAnLlc(Program, "it is not an ELF program");
  ASSIGN_OR_RETURN(const std::string Help, ask(Program, "--help"));
  ASSIGN_OR_RETURN(const std::string About, ask(Program, "--version"));
  SmallVector<StringRef> Version;
  if (!StringRef(Help).contains("llvm system compiler") ||
      !Regex("LLVM version (([0-9]+)[.0-9a-z-]*)").match(About, &Version))
    return notAnLlc(Program, "it is another program");
  if (unsigned Major = 0; !to_integer(Version[2], Major) || Major < OldestLLVM)
    return inputError(Program.string() + " is from LLVM " + Version[1] +
                      "; use LLVM " + Twine(OldestLLVM) + " or later");

  auto Result = std::make_shared<PrebuiltCompiler>();
  Result->Program = Program;
  Result->Info.set_llvm_version(Version[1].str());
  Result->Info.set_assertions(StringRef(About).contains("with assertions"));
  ASSIGN_OR_RETURN(*Result->Info.mutable_digest(),
                   digestOfCompiler(Program, Store));
  for (StringRef Line :
       split(StringRef(About).split("Registered Targets:").second, '\n'))
    Result->Targets.insert(targetOfTriple(getToken(Line).first).str());
  return Result;
}

/// Input that the base's opt prepares is the likelier to suit both sides.
Path toolsBeside(const Path &Program) {
  std::error_code Ignored;
  const Path Folder =
      std::filesystem::canonical(Program, Ignored).parent_path();
  const bool Complete = ::access((Folder / "FileCheck").c_str(), X_OK) == 0 &&
                        ::access((Folder / "opt").c_str(), X_OK) == 0;
  return Complete ? Folder : releaseTools();
}

} // namespace

Expected<Toolchain> adoptCompilers(const v1::PrebuiltCompilers &Paths,
                                   ArrayRef<std::string> Targets,
                                   const ToolchainOptions &Options) {
  if (!Path(Paths.base_llc()).is_absolute() ||
      !Path(Paths.head_llc()).is_absolute())
    return inputError("prebuilt compilers come in pairs; give an absolute path "
                      "for both --base-llc and --head-llc");
  const Cache Store(Options.Folder);
  ASSIGN_OR_RETURN(const auto Base, inspect(Paths.base_llc(), Store));
  ASSIGN_OR_RETURN(const auto Head, inspect(Paths.head_llc(), Store));
  Toolchain Result{.Timed = {Base, Head}, .Tools = toolsBeside(Base->Program)};
  Result.Info.set_kind(v1::BUILD_KIND_PREBUILT);
  for (const std::string &Target : Targets) {
    for (const auto &Side : {Base, Head})
      if (!Side->Targets.contains(Target))
        return inputError(Side->Program.string() + " was built without " +
                          Target + "; choose others with --targets");
    Result.Info.add_targets(Target);
  }
  if (Targets.empty())
    for (StringRef Target : defaultTargets())
      if (Base->Targets.contains(Target.str()) &&
          Head->Targets.contains(Target.str()))
        Result.Info.add_targets(Target.str());
  if (Result.Info.targets().empty())
    return inputError("the two compilers share none of the default targets; "
                      "name one that both have with --targets");
  return Result;
}

} // namespace regbench::toolchain
