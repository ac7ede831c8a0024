// Links generated code into a static program, and runs that under limits.

#ifndef REGBENCH_WORKERS_EXECUTION_PROGRAMRUNNER_H
#define REGBENCH_WORKERS_EXECUTION_PROGRAMRUNNER_H

#include "regbench/v1/recipe.pb.h"
#include "support/Process.h"
#include "workers/suites/programs/CrossTargets.h"

namespace regbench::execution {

struct ProgramRun : CommandResult {
  /// Such as "dies of SIGSEGV".
  std::string describeTermination() const;
  /// Compares the standard output and the way in which the programs end.
  bool behavesAs(const ProgramRun &Other) const;
};

/// Has a temporary directory with objects and one linked program. Every process
/// that it starts is confined if the sandbox is enabled. An InputError means
/// that the assembler or the linker rejects its input.
class ProgramRunner {
public:
  /// \p Program has to outlive the runner.
  static llvm::Expected<ProgramRunner>
  create(const CrossTarget &Target, const v1::Recipe::Executable &Program,
         std::stop_token Stop);

  /// Each gives the name of an object for link().
  llvm::Expected<Path> addObject(llvm::StringRef Content);
  llvm::Expected<Path> assemble(llvm::StringRef Assembly);

  /// Replaces the program.
  llvm::Error link(llvm::ArrayRef<Path> Objects);
  Path getProgramPath() const;

  /// The command that runs the program in its directory: natively for X86, and
  /// under qemu for other targets or with a \p Plugin.
  std::vector<std::string> getCommandLine(const Path &Plugin = {}) const;

  /// A crash, a hang or an exceeded limit is a result.
  llvm::Expected<ProgramRun> run(std::chrono::seconds CpuLimit,
                                 const Path &Plugin = {}) const;

private:
  ProgramRunner(const CrossTarget &Target,
                const v1::Recipe::Executable &Program, ScratchFolder Directory,
                std::stop_token Stop)
      : Target(Target), Program(Program), Directory(std::move(Directory)),
        Stop(std::move(Stop)) {}

  llvm::Expected<std::string> runClang(llvm::ArrayRef<std::string> Args,
                                       llvm::StringRef Input) const;
  llvm::Expected<Path> compile(llvm::StringRef Source,
                               std::vector<std::string> Flags);

  const CrossTarget &Target;
  const v1::Recipe::Executable &Program;
  ScratchFolder Directory;
  std::stop_token Stop;
  std::vector<std::string> LinkFlags;
  unsigned ObjectCount = 0;
};

} // namespace regbench::execution

#endif
