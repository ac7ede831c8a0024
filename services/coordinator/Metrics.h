// The coordinator's Prometheus metrics. No label comes from a client.

#ifndef REGBENCH_SERVICES_COORDINATOR_METRICS_H
#define REGBENCH_SERVICES_COORDINATOR_METRICS_H

#include "regbench/v1/fleet_service.pb.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <chrono>
#include <memory>

namespace regbench {

enum class Attempt { Stored, Failed, Lost };

class Metrics {
public:
  using Seconds = std::chrono::duration<double>;

  /// Serves /metrics on \p Address, unless that is empty.
  static llvm::Expected<std::unique_ptr<Metrics>>
  start(llvm::StringRef Address);

  virtual ~Metrics() = default;

  virtual std::string address() const = 0;

  virtual void beginRequest(llvm::StringRef Method) = 0;
  virtual void endRequest(llvm::StringRef Method, llvm::StringRef Code,
                          Seconds Time) = 0;
  virtual void countAttempt(Attempt Outcome, int CaseResults) = 0;
  virtual void timeStep(Seconds Time) = 0;
  virtual void countBuild(bool Succeeded) = 0;
  virtual void setQueue(const v1::Queue &Queue) = 0;
  virtual void setRecentRegressions(int64_t Count) = 0;
  virtual void setDatabaseUp(bool Up) = 0;
};

} // namespace regbench

#endif
