// Opens the processor's instruction counter, for the worker and for the
// runtime.

#ifndef REGBENCH_WORKERS_PROBE_HARDWARECOUNTER_H
#define REGBENCH_WORKERS_PROBE_HARDWARECOUNTER_H

#include <cstdint>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace regbench::probe {

/// What a read of the counter gives.
struct HardwareReading {
  uint64_t Count, TimeEnabled, TimeRunning;

  /// The counter was shared, so the count lacks a part of the run.
  bool isMultiplexed() const { return TimeRunning != TimeEnabled; }
};

/// A descriptor that counts this thread's user-mode instructions, or -1.
inline int openHardwareCounter() {
  perf_event_attr Event{};
  Event.type = PERF_TYPE_HARDWARE;
  Event.size = sizeof(Event);
  Event.config = PERF_COUNT_HW_INSTRUCTIONS;
  Event.read_format =
      PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  Event.exclude_kernel = Event.exclude_hv = true;
  return ::syscall(SYS_perf_event_open, &Event, 0, -1, -1,
                   PERF_FLAG_FD_CLOEXEC);
}

} // namespace regbench::probe

#endif
