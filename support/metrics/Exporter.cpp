#include "support/metrics/Exporter.h"
#include "support/Error.h"

using namespace llvm;

namespace regbench {

Error Exporter::serve(StringRef Address) {
  if (Address.empty())
    return Error::success();
  const auto [Host, Port] = Address.rsplit(':');
  try {
    Server = std::make_unique<prometheus::Exposer>(
        Host == "localhost" ? "127.0.0.1:" + Port.str() : Address.str());
  } catch (const std::exception &) {
    return inputError("cannot serve metrics on " + Address +
                      "; give --metrics a free HOST:PORT");
  }
  Server->RegisterCollectable(All);
  Bound = Host.str() + ":" + std::to_string(Server->GetListeningPorts()[0]);
  return Error::success();
}

} // namespace regbench
