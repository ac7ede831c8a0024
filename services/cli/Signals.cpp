#include "services/cli/Signals.h"

#include "services/cli/ExitCode.h"

#include <latch>
#include <unistd.h>

namespace regbench::cli {

Signals::Signals() {
  sigset_t Caught;
  ::sigemptyset(&Caught);
  ::sigaddset(&Caught, SIGINT);
  ::sigaddset(&Caught, SIGTERM);
  ::pthread_sigmask(SIG_BLOCK, &Caught, &Before);
  Listener = std::jthread([this, Caught](const std::stop_token &Done) {
    const std::stop_callback Wake(
        Done, [Self = ::pthread_self()] { ::pthread_kill(Self, SIGTERM); });
    for (int Signal;
         ::sigwait(&Caught, &Signal) == 0 && !Done.stop_requested();) {
      if (Abort.stop_requested())
        ::_exit(int(ExitCode::NoReport));
      if (Signal == SIGINT || Stop.stop_requested())
        Abort.request_stop();
      Stop.request_stop();
    }
  });
}

Signals::~Signals() {
  Listener = {};
  ::pthread_sigmask(SIG_SETMASK, &Before, nullptr);
}

void Signals::waitForStop() const {
  std::latch Stopped(1);
  const std::stop_callback OnStop(stop(), [&] { Stopped.count_down(); });
  Stopped.wait();
}

} // namespace regbench::cli
