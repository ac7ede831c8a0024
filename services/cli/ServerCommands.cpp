// The commands that serve until they are told to stop.

#include "services/cli/Console.h"
#include "services/cli/Session.h"
#include "services/cli/Signals.h"
#include "support/Error.h"
#include "workers/agent/Worker.h"

using namespace llvm;

namespace regbench::cli {

Error serveAsCoordinator(const CoordinatorOptions &Options) {
  const Signals Caught;
  ASSIGN_OR_RETURN(const auto Server, Coordinator::start(Options));
  if (!Options.Metrics.empty())
    tell("metrics at http://" + Server->metricsAddress() + "/metrics");
  if (!Options.Web.empty())
    tell("pages at " + Server->webUrl());
  tell("listening on " + Server->address());
  Caught.waitForStop();
  return Error::success();
}

Error serveAsWorker(const Place &Where, WorkerOptions Options) {
  const Signals Caught;
  ASSIGN_OR_RETURN(Options.Coordinator, connectionTo(Where));
  Options.State = stateFolder(Where) / "worker";
  Options.InFleet = true;
  return runWorker(Options, Caught.stop(), Caught.abort());
}

} // namespace regbench::cli
