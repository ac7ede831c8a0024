// The order in which waiting workers look at the queue.

#ifndef REGBENCH_SERVICES_COORDINATOR_API_WAITINGLINES_H
#define REGBENCH_SERVICES_COORDINATOR_API_WAITINGLINES_H

#include <condition_variable>
#include <map>
#include <string>

namespace regbench {

/// Waiting workers that offer the same environments stand in one line, and only
/// the first watches the queue. So an idle fleet costs the database little, and
/// a new task does not wake it all.
class WaitingLines {
public:
  /// Whether the caller became first within \p Limit. If so it has to leave.
  bool enter(const std::string &Key,
             std::chrono::steady_clock::duration Limit) {
    std::unique_lock Lock(Mutex);
    Line &Own = Lines[Key];
    ++Own.Members;
    if (!Own.Freed.wait_for(Lock, Limit, [&] { return !Own.Taken; })) {
      --Own.Members;
      return false;
    }
    Own.Taken = true;
    return true;
  }

  void leave(const std::string &Key) {
    const std::lock_guard Lock(Mutex);
    Line &Own = Lines[Key];
    Own.Taken = false;
    Own.Freed.notify_one();
    if (--Own.Members == 0)
      Lines.erase(Key);
  }

private:
  struct Line {
    std::condition_variable Freed;
    unsigned Members = 0;
    bool Taken = false;
  };

  std::mutex Mutex;
  std::map<std::string, Line> Lines;
};

} // namespace regbench

#endif
