#include "workers/execution/ProgramRunner.h"

#include "support/Arguments.h"
#include "support/Bytes.h"
#include "support/Error.h"
#include "workers/suites/ModuleFacts.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/TargetParser/Host.h"

#include <csignal>
#include <cstring>

using namespace llvm;
using namespace std::chrono;

namespace regbench::execution {

constexpr uint64_t MaxMemoryBytes = uint64_t(2) << 30;
constexpr uint64_t MaxOutputBytes = 16 << 20;
constexpr minutes ClangTimeout(5);
constexpr const char *ProgramName = "./program";
constexpr const char *HexagonRuntime =
#include "workers/execution/runtime/hexagon.c.inc"
    ;

std::string ProgramRun::describeTermination() const {
  if (TimedOut)
    return "hangs";
  if (Status.Signal)
    return std::string("dies of SIG") + ::sigabbrev_np(Status.Signal);
  return "exits with status " + itostr(Status.Code);
}

bool ProgramRun::behavesAs(const ProgramRun &Other) const {
  return TimedOut == Other.TimedOut && Status.Code == Other.Status.Code &&
         Status.Signal == Other.Status.Signal && Stdout == Other.Stdout;
}

Expected<ProgramRunner>
ProgramRunner::create(const CrossTarget &Target,
                      const v1::Recipe::Executable &Program,
                      std::stop_token Stop) {
  ASSIGN_OR_RETURN(ScratchFolder Directory, ScratchFolder::create());
  ProgramRunner Runner(Target, Program, std::move(Directory), std::move(Stop));
  // Pages of their own keep the alignment of data apart from the size of code.
  Runner.LinkFlags = {"--driver-mode=g++", "-static", "-fuse-ld=lld",
                      "-Wl,--threads=1,-z,separate-loadable-segments"};
  if (Program.freestanding()) {
    ASSIGN_OR_RETURN(
        const Path Runtime,
        Runner.compile(HexagonRuntime,
                       {"-xc", "-O1", "-ffreestanding", "-fno-pic"}));
    append_values(Runner.LinkFlags, "-nostdlib", Runtime);
  }
  return Runner;
}

Expected<std::string> ProgramRunner::runClang(ArrayRef<std::string> Args,
                                              StringRef Input) const {
  ASSIGN_OR_RETURN(const Path Clang, findClang(LLVM_VERSION_MAJOR));
  Command Driver{.Args = {Clang, "-w"},
                 .Folder = Directory.path(),
                 .InheritEnvironment = false,
                 .View = SandboxView{.Writable = {Directory.path()}},
                 .Input = Input.str(),
                 .Timeout = ClangTimeout,
                 .Stop = Stop};
  append_range(Driver.Args, Target.getClangFlags());
  append_range(Driver.Args, Args);
  ASSIGN_OR_RETURN(CommandResult Result, runCommand(Driver));
  if (!Result.succeeded())
    return inputError(toText(getFirstError(Result.Stderr)));
  return std::move(Result.Stdout);
}

Expected<Path> ProgramRunner::addObject(StringRef Content) {
  const Path Name = utostr(ObjectCount++) + ".o";
  RETURN_IF_ERROR(writeFile(Directory / Name, Content));
  return Name;
}

Expected<Path> ProgramRunner::compile(StringRef Source,
                                      std::vector<std::string> Flags) {
  append_values(Flags, "-c", "-o", "-", "-");
  ASSIGN_OR_RETURN(const std::string Object, runClang(Flags, Source));
  return addObject(Object);
}

Expected<Path> ProgramRunner::assemble(StringRef Assembly) {
  return compile(Assembly, {"-xassembler"});
}

Error ProgramRunner::link(ArrayRef<Path> Objects) {
  std::vector<std::string> Args = LinkFlags;
  Args.insert(Args.end(), Objects.begin(), Objects.end());
  append_values(Args, "-o", ProgramName);
  return runClang(Args, "").takeError();
}

Path ProgramRunner::getProgramPath() const { return Directory / ProgramName; }

std::vector<std::string>
ProgramRunner::getCommandLine(const Path &Plugin) const {
  std::vector<std::string> Args;
  if (!Plugin.empty() || Target.Name != "X86" ||
      !StringRef(sys::getProcessTriple()).starts_with("x86_64")) {
    Args = splitCommandLine(Target.Emulator);
    // The seed fixes AT_RANDOM.
    append_values(Args, "-seed", "1");
  }
  if (!Plugin.empty())
    append_values(Args, "-plugin", Plugin);
  Args.emplace_back(ProgramName);
  append_range(Args, Program.arguments());
  return Args;
}

Expected<ProgramRun> ProgramRunner::run(seconds CpuLimit,
                                        const Path &Plugin) const {
  // A program that waits uses no CPU time, and a loaded machine is slow.
  constexpr unsigned WallTimeFactor = 10;
  const Path Library = installRoot() / "lib/regbench";
  Command Limited{.Args = {"prlimit", "--core=0",
                           "--cpu=" + itostr(CpuLimit.count()) + ":" +
                               itostr(CpuLimit.count() + 1),
                           "--data=" + utostr(MaxMemoryBytes),
                           "--fsize=" + utostr(MaxOutputBytes), "--"},
                  .Folder = Directory.path(),
                  .InheritEnvironment = false,
                  .View = SandboxView{.Readable = {Directory.path(), Library}},
                  .Input = Program.input(),
                  .Timeout = WallTimeFactor * CpuLimit + seconds(20),
                  .Stop = Stop};
  append_range(Limited.Args, getCommandLine(Plugin));
  ASSIGN_OR_RETURN(CommandResult Result, runCommand(Limited));
  Result.TimedOut |= Result.Status.Signal == SIGXCPU;
  if (!Result.TimedOut && isSentFromOutside(Result.Status.Signal))
    return failure("a generated program was killed from outside");
  return ProgramRun{std::move(Result)};
}

} // namespace regbench::execution
