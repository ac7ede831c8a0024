// Shows on standard error how far a run has come.

#ifndef REGBENCH_SERVICES_CLI_PROGRESS_H
#define REGBENCH_SERVICES_CLI_PROGRESS_H

#include "regbench/v1/run.pb.h"

#include <chrono>
#include <mutex>
#include <thread>

namespace regbench::cli {

/// Estimates the time left from the pace of the current activity.
class ProgressMeter {
public:
  /// Times are in seconds from any one moment.
  void update(const v1::Progress &Latest, double Now);

  /// Such as "measuring 40%, 2 min left", with a bar if \p BarColumns is not 0.
  std::string describe(double Now, size_t BarColumns) const;

  const std::string &activity() const { return Current.activity(); }

private:
  v1::Progress Current;
  double Began = 0, Advanced = 0;
  uint64_t DoneAtFirst = 0;
};

/// A bar that is redrawn on a terminal, and an occasional line anywhere else.
class ProgressDisplay {
public:
  ProgressDisplay();

  void update(const v1::Progress &Latest);

  /// Writes a line that stays.
  void announce(const std::string &Message);

private:
  double now() const;
  void draw();
  void erase() const;

  const bool OnTerminal;
  const std::chrono::steady_clock::time_point Start;
  std::mutex Mutex;
  ProgressMeter Meter;
  double LastLineTime = 0;
  std::string LastLineActivity;
  std::jthread Ticker;
};

} // namespace regbench::cli

#endif
