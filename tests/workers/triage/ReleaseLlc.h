// A compiler and a rerunner on plain llc processes. The kernel's address space
// randomization gives each run a layout of its own.

#ifndef REGBENCH_TESTS_WORKERS_TRIAGE_RELEASELLC_H
#define REGBENCH_TESTS_WORKERS_TRIAGE_RELEASELLC_H

#include "support/Error.h"
#include "support/Process.h"
#include "workers/triage/Triage.h"

namespace regbench::test {

struct PrebuiltCompiler : Compiler {
  const v1::CompilerInfo &info() const override {
    return v1::CompilerInfo::default_instance();
  }
  llvm::Expected<Path> llc(unsigned) override {
    return failure("triage runs llc only through a Rerunner");
  }
  llvm::Expected<std::optional<Path>> companion() override {
    return std::nullopt;
  }
};

struct ProcessRerunner : Rerunner {
  Command Base;
  Command Head;
  unsigned Runs = 0;

  std::vector<std::string> arguments(v1::Side Side) const override {
    const Command &Own = Side == v1::SIDE_BASE ? Base : Head;
    return {Own.Args.begin() + 1, Own.Args.end()};
  }

  llvm::Expected<Outcome> run(v1::Side Side, llvm::ArrayRef<std::string> Args,
                              unsigned) override {
    ++Runs;
    Command Llc = Side == v1::SIDE_BASE ? Base : Head;
    Llc.Args.resize(1);
    Llc.Args.insert(Llc.Args.end(), Args.begin(), Args.end());
    Llc.Environment.emplace_back("LLVM_DISABLE_SYMBOLIZATION=1");
    ASSIGN_OR_RETURN(CommandResult Ran, runCommand(Llc));
    return Outcome{Ran.Status.Signal ? Ending::Signalled : Ending::Exited,
                   Ran.Status.Signal ? Ran.Status.Signal : Ran.Status.Code,
                   std::move(Ran.Stdout), std::move(Ran.Stderr)};
  }
};

} // namespace regbench::test

#endif
