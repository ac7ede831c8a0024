// A process's Prometheus metrics, and the server for /metrics.

#ifndef REGBENCH_SUPPORT_METRICS_EXPORTER_H
#define REGBENCH_SUPPORT_METRICS_EXPORTER_H

#include "llvm/Support/Error.h"

#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

namespace regbench {

class Exporter {
public:
  /// Does nothing if \p Address is empty.
  llvm::Error serve(llvm::StringRef Address);

  /// As bound, with its real port.
  const std::string &address() const { return Bound; }

  /// \p Name gets the prefix "regbench_".
  template <typename T>
  prometheus::Family<T> &family(const std::string &Name, const char *Help) {
    return prometheus::detail::Builder<T>()
        .Name("regbench_" + Name)
        .Help(Help)
        .Register(*All);
  }

  template <typename T> T &single(const std::string &Name, const char *Help) {
    return family<T>(Name, Help).Add({});
  }

private:
  const std::shared_ptr<prometheus::Registry> All =
      std::make_shared<prometheus::Registry>();
  std::unique_ptr<prometheus::Exposer> Server;
  std::string Bound;
};

} // namespace regbench

#endif
