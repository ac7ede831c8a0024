// The worker's end of the runtime that is preloaded into the compiler.

#ifndef REGBENCH_WORKERS_PROBE_COMPILERSERVER_H
#define REGBENCH_WORKERS_PROBE_COMPILERSERVER_H

#include "support/Process.h"
#include "workers/probe/Probe.h"
#include "workers/probe/Protocol.h"

#include "llvm/Support/FileSystem.h"

namespace regbench {

/// One process of the compiler, waiting for cases.
class CompilerServer {
public:
  static llvm::Expected<std::unique_ptr<CompilerServer>>
  start(const ProbeOptions &Options, const Path &Folder,
        const std::stop_token &Stop);

  /// Sets \p Why if the case was given up, or was not wholly counted.
  llvm::Expected<Execution> run(const Invocation &What, probe::Mode How,
                                probe::Obstacle &Why,
                                const std::stop_token &Stop);

  bool usable() const { return Child.has_value(); }

private:
  probe::Exchange &exchange() const {
    return *reinterpret_cast<probe::Exchange *>(Mapping.data());
  }
  llvm::Error fillRequest(const Invocation &What, probe::Mode How);
  llvm::Error readCosts(const std::string &Target, Execution &Run) const;

  llvm::sys::fs::mapped_file_region Mapping;
  Descriptor Socket, Stdout, Stderr, Profile;
  std::optional<Process> Child;
  size_t TracedCount = 0;
  const PassAliases *Aliases = nullptr;
};

} // namespace regbench

#endif
