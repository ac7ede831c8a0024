#include "services/cli/Session.h"

#include "services/cli/Console.h"
#include "services/cli/Logging.h"
#include "services/cli/Signals.h"
#include "services/cli/StateLock.h"
#include "services/render/Listings.h"
#include "support/Bytes.h"
#include "support/Error.h"
#include "support/Postgres.h"
#include "support/Sleep.h"
#include "workers/agent/Worker.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace regbench::cli {
namespace {

/// Each run cancels those interrupted before it, so they are among the newest.
constexpr size_t RunsToCheck = 1000;
/// The size of a segment of PostgreSQL's write-ahead log.
constexpr uint64_t MinFreeBytes = 16 << 20;

Path databaseFolder(const Path &State) { return State / "postgres"; }

/// The members end in reverse order: each needs those above it.
class OpenSession final : public Session {
public:
  OpenSession() : OnSignal(Caught.stop(), [this] { Stop.request_stop(); }) {}

  Error open(const SessionOptions &Options) {
    ConnectionOptions Connection;
    if (Options.Where.Coordinator.empty()) {
      RETURN_IF_ERROR(openState(Options));
      Connection.Address = Lock->address();
    } else {
      ASSIGN_OR_RETURN(Connection, connectionTo(Options.Where));
    }
    ASSIGN_OR_RETURN(Api, Client::connect(Connection, Stop.get_token()));
    return Error::success();
  }

  Client &client() override { return *Api; }

  bool isIdle() const override { return Server && !Worker.joinable(); }

  Error startWorker(unsigned Jobs, StringRef Keep) override {
    if (!isIdle())
      return Error::success();
    ASSIGN_OR_RETURN(const auto Runs, Api->newestRuns(RunsToCheck));
    for (const v1::Run &Run : Runs)
      if (!hasEnded(Run) && Run.name() != Keep)
        RETURN_IF_ERROR(Api->cancel(Run.name()).takeError());
    Worker = std::jthread([this, Jobs](const std::stop_token &Abort) {
      stopWithError(runWorker({.Coordinator = {.Address = Lock->address()},
                               .State = State / "worker",
                               .Jobs = Jobs,
                               .MaxCacheBytes = MaxCacheBytes},
                              Abort, Abort));
    });
    Monitor = std::jthread([this](const std::stop_token &Done) {
      while (sleepFor(std::chrono::milliseconds(250), Done))
        if (Error E = checkLocalServices())
          return stopWithError(std::move(E));
    });
    Lock->admitGuests();
    return Error::success();
  }

  /// Stops the worker, and gives the first cause of \p Outcome.
  Error close(Error Outcome) {
    if (Server)
      Lock->dismissGuests(Stop.get_token());
    Monitor = {};
    Worker = {};
    if (!Outcome || (StopCause.empty() && !Caught.stop().stop_requested()))
      return Outcome;
    consumeError(std::move(Outcome));
    return failure(Caught.stop().stop_requested()
                       ? "interrupted; the same command carries on from here"
                       : StopCause);
  }

private:
  /// Ends the command. Only the first caller's \p Cause is kept.
  void stopWithError(Error Cause) {
    std::string Message = toString(std::move(Cause));
    if (const std::lock_guard Guard(Mutex); StopCause.empty())
      StopCause = std::move(Message);
    Stop.request_stop();
  }

  /// The coordinator would wait for either fault to pass.
  Error checkLocalServices() {
    RETURN_IF_ERROR(checkFreeSpace(State, MinFreeBytes));
    if (Database->isRunning())
      return Error::success();
    return failure(
        "the private PostgreSQL server in " + databaseFolder(State).string() +
        " has exited; the same command restarts it and resumes the run");
  }

  Error openState(const SessionOptions &Options) {
    MaxCacheBytes = Options.MaxCacheBytes;
    State = stateFolder(Options.Where);
    if (!Options.ForNewRun && !sys::fs::exists(databaseFolder(State).string()))
      return inputError("there are no runs in " + State.string() +
                        "; give the --state or --coordinator that has the run");
    ASSIGN_OR_RETURN(
        Lock, StateLock::acquire(State, !Options.ForNewRun, Stop.get_token()));
    if (!Lock->isHost())
      return Error::success();
    if (Options.ForNewRun)
      RETURN_IF_ERROR(checkFreeSpace(State, MinFreeBytes));
    RETURN_IF_ERROR(logToFile(State / "regbench.log"));
    ASSIGN_OR_RETURN(Database, PostgresServer::start(databaseFolder(State)));
    ASSIGN_OR_RETURN(Server,
                     Coordinator::start({.Database = Database->url(),
                                         .Listen = Lock->address(),
                                         .Metrics = Options.Metrics,
                                         .FreeLeases = true,
                                         .MaxCacheBytes = MaxCacheBytes}));
    if (!Options.Metrics.empty())
      tell("metrics at http://" + Server->metricsAddress() + "/metrics");
    return Error::success();
  }

  Signals Caught;
  std::stop_source Stop;
  std::stop_callback<std::function<void()>> OnSignal;
  Path State;
  std::optional<StateLock> Lock;
  std::unique_ptr<PostgresServer> Database;
  std::unique_ptr<Coordinator> Server;
  std::optional<Client> Api;
  uint64_t MaxCacheBytes = 0;
  std::mutex Mutex;
  std::string StopCause;
  std::jthread Worker, Monitor;
};

} // namespace

Error withSession(const SessionOptions &Options,
                  function_ref<Error(Session &)> Work) {
  OpenSession Open;
  RETURN_IF_ERROR(Open.open(Options));
  return Open.close(Work(Open));
}

Error withRun(const RunAddress &Address,
              function_ref<Error(Session &, const v1::Run &)> Work) {
  return withSession({.Where = Address.Where}, [&](Session &Open) -> Error {
    ASSIGN_OR_RETURN(const v1::Run Run, Open.client().findRun(Address.Run));
    return Work(Open, Run);
  });
}

Expected<ConnectionOptions> connectionTo(const Place &Where) {
  ConnectionOptions Connection{Where.Coordinator,
                               StringRef(std::getenv("REGBENCH_TOKEN")).str(),
                               Where.TlsAuthority};
  if (!Where.TokenFile.empty()) {
    ASSIGN_OR_RETURN(const std::string Saved, readFile(Where.TokenFile));
    Connection.Token = cleanText(Saved);
  }
  return Connection;
}

Path stateFolder(const Place &Where) {
  return Where.State.empty() ? cacheRoot() / "state"
                             : std::filesystem::absolute(Where.State);
}

} // namespace regbench::cli
