// A pause that can be cut short.

#ifndef REGBENCH_SUPPORT_SLEEP_H
#define REGBENCH_SUPPORT_SLEEP_H

#include <condition_variable>
#include <stop_token>

namespace regbench {

/// False if \p Stop was requested.
inline bool sleepFor(std::chrono::milliseconds Time,
                     const std::stop_token &Stop) {
  std::mutex Mutex;
  std::unique_lock Lock(Mutex);
  std::condition_variable_any().wait_for(Lock, Stop, Time,
                                         [] { return false; });
  return !Stop.stop_requested();
}

} // namespace regbench

#endif
