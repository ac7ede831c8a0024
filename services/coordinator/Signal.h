// A hint that something in the database has changed.

#ifndef REGBENCH_SERVICES_COORDINATOR_SIGNAL_H
#define REGBENCH_SERVICES_COORDINATOR_SIGNAL_H

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace regbench {

/// A hint can be missed, so whoever waits also looks this often.
constexpr std::chrono::milliseconds PollInterval(200);

/// Read count(), look at the database, and then wait for a later count.
class Signal {
public:
  uint64_t count() {
    const std::lock_guard Lock(Mutex);
    return Count;
  }

  void raise() {
    const std::lock_guard Lock(Mutex);
    ++Count;
    Raised.notify_all();
  }

  void wait(uint64_t Seen, const std::stop_token &Stop,
            std::chrono::steady_clock::duration Limit = PollInterval) {
    std::unique_lock Lock(Mutex);
    Raised.wait_for(Lock, Stop, Limit, [&] { return Count != Seen; });
  }

private:
  std::mutex Mutex;
  std::condition_variable_any Raised;
  uint64_t Count = 0;
};

} // namespace regbench

#endif
