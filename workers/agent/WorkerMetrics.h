// A worker's Prometheus metrics.

#ifndef REGBENCH_WORKERS_AGENT_WORKERMETRICS_H
#define REGBENCH_WORKERS_AGENT_WORKERMETRICS_H

#include "regbench/v1/task.pb.h"
#include "support/metrics/Exporter.h"

#include <chrono>

namespace regbench {

class WorkerMetrics : public Exporter {
public:
  explicit WorkerMetrics(unsigned Jobs) {
    single<prometheus::Gauge>("worker_slots", "Tasks that can run at once.")
        .Set(Jobs);
  }

  void beginTask() { Busy.Increment(); }

  void endTask(const v1::Task &Task, const v1::TaskResult &Result,
               std::chrono::duration<double> Time) {
    const auto *Work =
        v1::Task::descriptor()->FindFieldByNumber(Task.work_case());
    const std::string Kind = Work ? Work->name() : "unknown";
    Busy.Decrement();
    Seconds.Add({{"kind", Kind}}).Increment(Time.count());
    Tasks
        .Add({{"kind", Kind},
              {"outcome", Result.has_failure() ? "failed" : "done"}})
        .Increment();
  }

private:
  prometheus::Gauge &Busy =
      single<prometheus::Gauge>("worker_busy_slots", "Tasks under way.");
  prometheus::Family<prometheus::Counter> &Tasks =
      family<prometheus::Counter>("worker_tasks_total", "Tasks carried out.");
  prometheus::Family<prometheus::Counter> &Seconds =
      family<prometheus::Counter>("worker_task_seconds_total",
                                  "Time spent on tasks.");
};

} // namespace regbench

#endif
