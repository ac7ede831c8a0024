// Child processes. Arguments never pass through a shell.

#ifndef REGBENCH_SUPPORT_PROCESS_H
#define REGBENCH_SUPPORT_PROCESS_H

#include "support/Files.h"
#include "support/Sandbox.h"

#include <chrono>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace regbench {

struct Command {
  /// The program, found on PATH if it has no slash, and its arguments.
  std::vector<std::string> Args;
  /// Empty for the current folder.
  Path Folder;
  /// NAME=VALUE entries that add to, or replace entries of, the environment.
  std::vector<std::string> Environment;
  /// The variables that tie git to a repository are never inherited.
  bool InheritEnvironment = true;
  /// Set for a command that runs or reads a branch's code. See enableSandbox.
  std::optional<SandboxView> View;
  /// For runCommand: its standard input, and when to kill it.
  std::string Input;
  std::optional<std::chrono::milliseconds> Timeout;
  std::stop_token Stop;
  /// Also kills it after this long with nothing written to its standard error.
  std::optional<std::chrono::milliseconds> IdleTimeout;
};

/// How a process ended.
struct ExitStatus {
  /// -1 if a signal ended it.
  int Code = -1;
  int Signal = 0;
  std::chrono::microseconds CpuTime{};
  uint64_t PeakResidentBytes = 0;
};

/// Whether \p Signal comes from a person or a scheduler, and never from a
/// fault.
bool isSentFromOutside(int Signal);

/// A running child that leads a process group of its own. Destroying it kills
/// the group, and the child is sent a signal if the thread that started it
/// ends, so nothing is left behind even after kill -9.
class Process {
public:
  /// The child's descriptor I is Descriptors[I], or /dev/null if that is -1 or
  /// is a missing standard stream. \p OrphanSignal is 9 for SIGKILL.
  static llvm::Expected<Process> start(const Command &What,
                                       llvm::ArrayRef<int> Descriptors = {},
                                       int OrphanSignal = 9);

  Process(Process &&) = default;
  ~Process();

  int id() const { return Id; }
  /// Signals the child alone, unless it has been waited for.
  void signal(int Signal) const;
  /// Waits for the child, then kills what is left of its group. Gives nothing
  /// if \p Timeout passes or \p Stop is requested first.
  std::optional<ExitStatus>
  wait(std::optional<std::chrono::milliseconds> Timeout = std::nullopt,
       const std::stop_token &Stop = {});

private:
  Process(int Id, Descriptor Handle) : Id(Id), Handle(std::move(Handle)) {}

  int Id;
  Descriptor Handle;
  std::optional<ExitStatus> Ended;
  bool Confined = false;
};

enum class Readiness { Ready, TimedOut, Stopped };

/// Waits until \p File can be read.
Readiness waitReadable(const Descriptor &File,
                       std::optional<std::chrono::milliseconds> Timeout,
                       const std::stop_token &Stop);

struct CommandResult {
  ExitStatus Status;
  bool TimedOut = false;
  std::string Stdout;
  std::string Stderr;

  bool succeeded() const { return Status.Code == 0; }
};

/// Runs a command to its end. It is an error only if the command cannot start
/// or is stopped.
llvm::Expected<CommandResult> runCommand(const Command &What);

/// The standard output of a command that has to succeed.
llvm::Expected<std::string> commandOutput(const Command &What);

/// The shared libraries that the dynamic loader maps for \p Program.
llvm::Expected<std::vector<Path>>
listSharedLibraries(const Path &Program, std::optional<SandboxView> View = {});

std::string hostName();

} // namespace regbench

#endif
