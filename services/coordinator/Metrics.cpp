#include "services/coordinator/Metrics.h"

#include "support/Error.h"
#include "support/metrics/Exporter.h"

using namespace llvm;
using namespace prometheus;

namespace regbench {
namespace {

const Histogram::BucketBoundaries Buckets = {0.001, 0.005, 0.01, 0.025, 0.05,
                                             0.1,   0.5,   1,    5,     30};
constexpr const char *OutcomeNames[] = {"stored", "failed", "lost"};

class PrometheusMetrics final : public Metrics, public Exporter {
public:
  PrometheusMetrics() {
    for (const char *Outcome : OutcomeNames)
      Attempts.Add({{"outcome", Outcome}});
    for (const char *Outcome : {"succeeded", "failed"})
      Builds.Add({{"outcome", Outcome}});
  }

  std::string address() const override { return Exporter::address(); }

  void beginRequest(StringRef Method) override {
    InFlight.Add({{"method", Method.str()}}).Increment();
  }

  void endRequest(StringRef Method, StringRef Code, Seconds Time) override {
    InFlight.Add({{"method", Method.str()}}).Decrement();
    Requests.Add({{"method", Method.str()}, {"code", Code.str()}}).Increment();
    Durations.Add({{"method", Method.str()}}, Buckets).Observe(Time.count());
  }

  void countAttempt(Attempt Outcome, int CaseResults) override {
    Attempts.Add({{"outcome", OutcomeNames[size_t(Outcome)]}}).Increment();
    Cases.Increment(CaseResults);
  }

  void timeStep(Seconds Time) override { Steps.Observe(Time.count()); }

  void countBuild(bool Succeeded) override {
    Builds.Add({{"outcome", Succeeded ? "succeeded" : "failed"}}).Increment();
  }

  void setQueue(const v1::Queue &Queue) override {
    Runs.Set(Queue.unfinished_runs());
    Tasks.Add({{"state", "queued"}}).Set(Queue.queued_tasks());
    Tasks.Add({{"state", "leased"}}).Set(Queue.leased_tasks());
    Fleet.Set(Queue.workers());
    Workers.Set(Queue.busy_workers());
    Oldest.Set(Queue.longest_wait().seconds());
  }

  void setRecentRegressions(int64_t Count) override { Regressions.Set(Count); }

  void setDatabaseUp(bool Up) override { DatabaseUp.Set(Up); }

private:
  Family<Counter> &Requests =
      family<Counter>("rpc_requests_total", "Calls that have ended.");
  Family<Gauge> &InFlight =
      family<Gauge>("rpc_requests_in_flight", "Calls under way.");
  Family<Histogram> &Durations =
      family<Histogram>("rpc_duration_seconds", "Time to answer, with waits.");
  Family<Counter> &Attempts = family<Counter>(
      "task_attempts_total", "Attempts at tasks that have ended.");
  Counter &Cases =
      family<Counter>("case_results_total", "Case results stored.").Add({});
  Histogram &Steps = family<Histogram>("run_step_duration_seconds",
                                       "Time to plan or analyse a run once.")
                         .Add({}, Buckets);
  Family<Gauge> &Tasks = family<Gauge>("tasks", "Open tasks.");
  Gauge &Runs = single<Gauge>("unfinished_runs", "Runs that have not ended.");
  Gauge &Workers = single<Gauge>("busy_workers", "Workers that hold a lease.");
  Gauge &Oldest = single<Gauge>("oldest_queued_task_age_seconds",
                                "How long the oldest queued task has waited.");
  Gauge &DatabaseUp =
      single<Gauge>("database_up", "Whether PostgreSQL answers.");
  Gauge &Fleet = single<Gauge>("workers", "Workers that are alive.");
  Gauge &Regressions = single<Gauge>(
      "main_recent_regressions",
      "Spans of main measured in the last day with a slower pass.");
  Family<Counter> &Builds = family<Counter>(
      "builds_total",
      "Attempts to build a run's compilers and list its cases.");
};

} // namespace

Expected<std::unique_ptr<Metrics>> Metrics::start(StringRef Address) {
  auto Made = std::make_unique<PrometheusMetrics>();
  RETURN_IF_ERROR(Made->serve(Address));
  return Made;
}

} // namespace regbench
