// Confines commands that run or read a branch's code, with bubblewrap.

#ifndef REGBENCH_SUPPORT_SANDBOX_H
#define REGBENCH_SUPPORT_SANDBOX_H

#include "support/Files.h"

#include <vector>

namespace regbench {

struct Command;

/// What a confined command sees besides the system's programs and libraries.
struct SandboxView {
  std::vector<Path> Readable;
  std::vector<Path> Writable;
  /// For each process. 0 for a command that limits itself.
  uint64_t MemoryBytes = uint64_t(16) << 30;
};

/// From now on, this process confines each command that has a view. It is an
/// error if that does not work on this machine.
llvm::Error enableSandbox();

/// Sets the shared libraries, such as libstdc++, that every confined command
/// can read, so that it loads the same ones as an unconfined command.
void setSandboxLibraries(std::vector<Path> Libraries);

/// Whether every confined command can read \p File without a mount of its own.
bool isSystemPath(const Path &File);

bool sandboxIsEnabled();

/// The bubblewrap command that runs \p What with no network, in its view, and
/// with only its own environment. It reads its system call filter from the
/// descriptor \p FilterFD.
Command confined(const Command &What, int FilterFD);

/// The filter, as a file in memory.
llvm::Expected<Descriptor> systemCallFilter();

/// The view of a compiler: itself, and the lib folder beside its own.
SandboxView viewOfProgram(const Path &Program);

} // namespace regbench

#endif
