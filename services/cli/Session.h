// A command's connection to a coordinator: a remote one, or that of a state
// folder, which runs in this process unless another is running it already.

#ifndef REGBENCH_SERVICES_CLI_SESSION_H
#define REGBENCH_SERVICES_CLI_SESSION_H

#include "services/cli/Client.h"
#include "services/cli/Commands.h"
#include "support/Files.h"

namespace regbench::cli {

class Session {
public:
  virtual ~Session() = default;

  virtual Client &client() = 0;

  /// Whether no worker will take any task before startWorker is called.
  virtual bool isIdle() const = 0;

  /// Starts a worker in an idle session, and does nothing in any other. Runs
  /// that were interrupted would take its time, so it cancels all but \p Keep.
  virtual llvm::Error startWorker(unsigned Jobs, llvm::StringRef Keep = "") = 0;
};

struct SessionOptions {
  Place Where;
  /// Creates the state folder if need be, and waits to have it to itself.
  bool ForNewRun = false;
  /// Where a coordinator in this process serves /metrics. Empty for nowhere.
  std::string Metrics;
  /// The limit of the caches in a state directory.
  uint64_t MaxCacheBytes = DefaultCacheBytes;
};

/// Calls \p Work, which SIGINT and SIGTERM interrupt. No thread may have been
/// started yet, and whatever this starts has ended when it returns.
llvm::Error withSession(const SessionOptions &Options,
                        llvm::function_ref<llvm::Error(Session &)> Work);

/// As withSession, for a command about one run.
llvm::Error
withRun(const RunAddress &Address,
        llvm::function_ref<llvm::Error(Session &, const v1::Run &)> Work);

/// How to reach the coordinator of \p Where.
llvm::Expected<ConnectionOptions> connectionTo(const Place &Where);

/// The state folder of \p Where, as an absolute path.
Path stateFolder(const Place &Where);

} // namespace regbench::cli

#endif
