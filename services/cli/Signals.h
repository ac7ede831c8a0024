// Turns SIGINT and SIGTERM into requests to stop.

#ifndef REGBENCH_SERVICES_CLI_SIGNALS_H
#define REGBENCH_SERVICES_CLI_SIGNALS_H

#include <csignal>
#include <stop_token>
#include <thread>

namespace regbench::cli {

/// Catches both signals for as long as it lives. It has to be made before any
/// other thread. A signal that follows the request to abort ends the process.
class Signals {
public:
  Signals();
  ~Signals();

  /// Requested by either signal.
  std::stop_token stop() const { return Stop.get_token(); }
  /// Requested by SIGINT, or by a second signal.
  std::stop_token abort() const { return Abort.get_token(); }

  void waitForStop() const;

private:
  std::stop_source Stop, Abort;
  sigset_t Before;
  std::jthread Listener;
};

} // namespace regbench::cli

#endif
