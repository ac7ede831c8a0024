#include "workers/toolchain/host/TestProgram.h"

#include "support/Error.h"
#include "workers/toolchain/Release.h"
#include "workers/toolchain/host/BuildTool.h"
#include "workers/toolchain/link/Linker.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regbench::toolchain {

constexpr StringLiteral Project =
#include "workers/toolchain/host/selftest/CMakeLists.txt.in.inc"
    ;
constexpr StringLiteral Source =
#include "workers/toolchain/host/selftest/Main.cpp.inc"
    ;
constexpr const char *Archive = "libLLVMDemangle.a";

Expected<Path> buildTestProgram(const Path &Directory,
                                const std::stop_token &Stop) {
  ASSIGN_OR_RETURN(const auto Host, getHostToolchain());
  const Path Prefix = releaseTools().parent_path();
  RETURN_IF_ERROR(writeFile(Directory / "src/CMakeLists.txt", Project));
  RETURN_IF_ERROR(writeFile(Directory / "src/Main.cpp", Source));
  RETURN_IF_ERROR(createFolder(Directory / "build"));

  std::vector<std::string> Configure = Host->getCMakeCommand();
  append_values(Configure, "-Ssrc", "-Bbuild",
                "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                "-DLLVM_INCLUDE_DIRS=" + (Prefix / "include").string());
  for (const std::vector<std::string> &Args :
       {Configure,
        {Host->Ninja, "-Cbuild"},
        {Host->ClangDirectory / "clang-scan-deps",
         "-compilation-database=build/compile_commands.json"}}) {
    ASSIGN_OR_RETURN(CommandResult Result,
                     runBuildTool(*Host, Args, Directory,
                                  {.Writable = {Directory / "build"}}, Stop));
    if (Result.succeeded())
      continue;
    // Ninja prints the compiler's diagnostics on its standard output.
    Result.Stderr += Result.Stdout;
    return createBuildError(v1::SIDE_UNSPECIFIED,
                            "the host toolchain is broken: " + Args.front() +
                                " fails on a test program",
                            Result, Directory);
  }

  LinkInputs Inputs{.Owner = "the host toolchain is broken: a test program",
                    .SystemLibraries = {Prefix / "lib/libLLVM.so"}};
  ASSIGN_OR_RETURN(const StringSet<> Members, archiveMembers(Archive));
  append_range(Inputs.Members[Archive],
               to_vector_of<std::string>(Members.keys()));
  ASSIGN_OR_RETURN(
      const std::string Object,
      readFile(Directory / "build/CMakeFiles/main.dir/Main.cpp.o"));
  ASSIGN_OR_RETURN(Inputs.Objects["Main.o"],
                   Cache(Directory).addBlob(Tier::Private, Object));
  const Linker Link(Directory, Host);
  return Link.linkPinned(Inputs, Inputs, Link.digestOf(Inputs, Inputs),
                         /*Layout=*/0, Stop);
}

} // namespace regbench::toolchain
