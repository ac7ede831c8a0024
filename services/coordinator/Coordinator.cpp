#include "services/coordinator/Coordinator.h"

#include "services/coordinator/Addresses.h"
#include "services/coordinator/api/Services.h"
#include "services/coordinator/http/HttpServer.h"
#include "services/coordinator/notify/GitHubEvents.h"
#include "services/coordinator/notify/PullRequests.h"
#include "services/coordinator/notify/Webhook.h"
#include "services/coordinator/runs/Advance.h"
#include "services/coordinator/runs/Attempts.h"
#include "services/coordinator/runs/Remotes.h"
#include "services/coordinator/store/Backfill.h"
#include "services/coordinator/store/Blobs.h"
#include "services/coordinator/store/History.h"
#include "services/coordinator/store/Questions.h"
#include "services/coordinator/store/Tasks.h"
#include "services/coordinator/store/Workers.h"
#include "services/coordinator/watch/History.h"
#include "services/coordinator/watch/Watcher.h"
#include "services/coordinator/web/Site.h"
#include "support/Files.h"
#include "support/Process.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <spdlog/spdlog.h>

#include <thread>

using namespace llvm;
using namespace std::chrono_literals;

namespace regbench {
namespace {

Expected<std::shared_ptr<grpc::ServerCredentials>>
credentialsFor(const CoordinatorOptions &Options) {
  if (Options.TlsCertificate.empty() != Options.TlsKey.empty())
    return inputError("TLS needs both --tls-certificate and --tls-key");
  RETURN_IF_ERROR(checkListening(Options.Listen, Options.needsTokens()));
  if (!Options.needsTokens())
    return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions Tls;
  auto &Pair = Tls.pem_key_cert_pairs.emplace_back();
  ASSIGN_OR_RETURN(Pair.private_key, readFile(Options.TlsKey));
  ASSIGN_OR_RETURN(Pair.cert_chain, readFile(Options.TlsCertificate));
  return grpc::SslServerCredentials(Tls);
}

/// A wildcard host in \p BoundAddress is replaced by the host of the pages.
std::string getPublicAddress(const CoordinatorOptions &Options,
                             StringRef BoundAddress) {
  if (!Options.PublicAddress.empty())
    return Options.PublicAddress;
  const auto [Host, Port] = BoundAddress.rsplit(':');
  if (!isWildcard(Host))
    return BoundAddress.str();
  return (Options.WebUrl.empty()
              ? hostName()
              : removePort(getUrlAuthority(Options.WebUrl)).str()) +
         ":" + Port.str();
}

/// Also gives \p Options its default WebUrl.
Expected<std::unique_ptr<HttpServer>> bindSite(CoordinatorOptions &Options) {
  RETURN_IF_ERROR(checkListening(Options.Web, Options.needsTokens()));
  ASSIGN_OR_RETURN(
      auto Web,
      HttpServer::bind(Options.Web, Options.TlsCertificate, Options.TlsKey));
  const StringRef Host = removePort(Options.Web);
  if (Options.WebUrl.empty())
    Options.WebUrl = (Options.needsTokens() ? "https://" : "http://") +
                     (isWildcard(Host) ? hostName() : Host.str()) + ":" +
                     std::to_string(Web->getPort());
  return Web;
}

class RunningCoordinator final : public Coordinator {
public:
  RunningCoordinator(const CoordinatorOptions &Options,
                     std::unique_ptr<Database> OwnDb,
                     std::unique_ptr<Metrics> OwnMeters,
                     std::unique_ptr<HttpServer> OwnWeb)
      : Db(std::move(OwnDb)), Meters(std::move(OwnMeters)),
        Shared{*Db, *Meters, Options, Stopping.get_token()},
        Web(std::move(OwnWeb)) {
    Shared.PublicAddress = PublicAddress.get_future();
  }

  ~RunningCoordinator() override {
    Stopping.request_stop();
    Threads.clear();
    if (Server)
      Server->Shutdown(std::chrono::system_clock::now() + 500ms);
  }

  Error listen(const std::string &Address,
               std::shared_ptr<grpc::ServerCredentials> Credentials) {
    static std::once_flag Plugins;
    std::call_once(Plugins, [] {
      grpc::EnableDefaultHealthCheckService(true);
      grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    });
    grpc::ServerBuilder Builder;
    int Port = 0;
    Builder.AddListeningPort(Address, std::move(Credentials), &Port);
    Builder.SetMaxReceiveMessageSize(2 * StreamPieceBytes);
    Builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    Builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 30000);
    Builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
    Builder.AddChannelArgument(
        GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 10000);
    for (const auto &Service : Services)
      Builder.RegisterService(Service.get());
    Server = Builder.BuildAndStart();
    if (!Server)
      return inputError(
          "cannot listen on " + Address + "; give --listen a free address" +
          (Shared.Options.needsTokens() ? ", and check the TLS files" : ""));
    Bound =
        Address.starts_with("unix:")
            ? Address
            : Address.substr(0, Address.rfind(':') + 1) + std::to_string(Port);
    PublicAddress.set_value(getPublicAddress(Shared.Options, Bound));
    return Error::success();
  }

  void startChores() {
    repeat(Never, 1s, [this] { return relayHints(); });
    repeat(Never,
           std::min<std::chrono::milliseconds>(Shared.Options.LeaseDuration / 4,
                                               1s),
           [this] { return expireLeases(*Db, *Meters); });
    repeat(Shared.RunsChanged, PollInterval,
           [this] { return advanceDueRuns(*Db, *Meters); });
    repeat(Never, 1s, [this] { return checkHealth(); });
    repeat(Never, 1s, [this] { return recoverRuns(); });
    repeat(Never, 1min,
           [this] { return evictBlobs(*Db, Shared.Options.MaxCacheBytes); });
    repeat(Never, 1min, [this] { return closeStrandedReductions(*Db); });
    repeat(Never, 1h, [this] { return cleanUp(); });
    repeat(Never, 1min, [this] { return backfillRuns(*Db, Shared.Stop); });
    repeat(Never, 1min, [this] {
      Shared.Plans.forget();
      return Error::success();
    });

    const CoordinatorOptions &Options = Shared.Options;
    if (!Options.Remotes.empty() && Options.WatchInterval.count()) {
      for (size_t Index = 0; Index < Options.Remotes.size(); ++Index)
        repeat(Never, Options.WatchInterval,
               [Remote = std::make_shared<Watcher>(*Db, Options, Index,
                                                   Shared.Stop)] {
                 return Remote->poll();
               });
      repeat(Shared.RunsChanged, 1s,
             [this] { return extendHistory(*Db, Shared.Options); });
      repeat(Never, 15s, [this] { return countRegressions(); });
    }
    if (!Options.Webhook.empty())
      repeat(Shared.RunsChanged, 1s, [this] { return notifyWebhook(Shared); });
    if (Options.GitHub.isEnabled())
      repeat(Never, PollInterval,
             [this] { return processPullRequestCommands(Shared); });
    if (Web)
      Web->start([this](const HttpRequest &Request) {
        return handleSiteRequest(Shared, Request);
      });
  }

  std::string address() const override { return Bound; }
  std::string metricsAddress() const override { return Meters->address(); }
  std::string webUrl() const override { return Shared.Options.WebUrl; }

private:
  /// Does \p Chore on a thread of its own, each \p Interval and on \p Wake. An
  /// error is logged once, however long it lasts.
  void repeat(Signal &Wake, std::chrono::milliseconds Interval,
              std::function<Error()> Chore) {
    Threads.emplace_back([this, &Wake, Interval, Chore = std::move(Chore)] {
      for (std::string Logged; !Shared.Stop.stop_requested();) {
        const uint64_t Seen = Wake.count();
        const std::string Message = toString(Chore());
        if (!Message.empty() && Message != Logged)
          spdlog::warn("{}", Message);
        Logged = Message;
        Wake.wait(Seen, Shared.Stop, Interval);
      }
    });
  }

  Error relayHints() {
    return Db->listen(
        [&](Database::Topic Topic) {
          (Topic == Database::Topic::Tasks ? Shared.TasksChanged
                                           : Shared.RunsChanged)
              .raise();
        },
        Shared.Stop);
  }

  Error recoverRuns() {
    // After an outage, workers need this long to reconnect.
    const auto Delay =
        std::min<std::chrono::milliseconds>(Shared.Options.LeaseDuration, 6s);
    if (std::chrono::steady_clock::now() - StartTime < Delay)
      return Error::success();
    return restartStrandedRuns(*Db, Shared.Options.LeaseDuration);
  }

  Error checkHealth() {
    Expected<v1::Queue> Queue = measureQueue(*Db);
    Meters->setDatabaseUp(bool(Queue));
    Server->GetHealthCheckService()->SetServingStatus(bool(Queue));
    RETURN_IF_ERROR(Queue.takeError());
    Meters->setQueue(*Queue);
    return Error::success();
  }

  Error countRegressions() {
    ASSIGN_OR_RETURN(const int64_t Count, countRecentRegressions(*Db));
    Meters->setRecentRegressions(Count);
    return Error::success();
  }

  Error cleanUp() {
    RETURN_IF_ERROR(dropOldWorkers(*Db));
    const unsigned Days = Shared.Options.KeepDays;
    while (Days && !Shared.Stop.stop_requested()) {
      ASSIGN_OR_RETURN(const bool Pruned, pruneRuns(*Db, Days));
      if (!Pruned)
        return pruneBlobs(*Db, Days);
    }
    return Error::success();
  }

  const std::unique_ptr<Database> Db;
  const std::unique_ptr<Metrics> Meters;
  std::stop_source Stopping;
  Backend Shared;
  std::promise<std::string> PublicAddress;
  const std::unique_ptr<HttpServer> Web;
  const std::chrono::steady_clock::time_point StartTime =
      std::chrono::steady_clock::now();
  Signal Never;
  const std::unique_ptr<grpc::Service> Services[5] = {
      makeRunService(Shared), makeWorkerService(Shared),
      makeBlobService(Shared), makeHistoryService(Shared),
      makeFleetService(Shared)};
  std::unique_ptr<grpc::Server> Server;
  std::string Bound;
  std::vector<std::jthread> Threads;
};

} // namespace

Expected<std::unique_ptr<Coordinator>>
Coordinator::start(CoordinatorOptions Options) {
  if (Options.LeaseDuration < 100ms)
    return inputError("a lease lasts at least 100 ms; choose a longer one");
  ASSIGN_OR_RETURN(auto Credentials, credentialsFor(Options));
  RETURN_IF_ERROR(checkHttpUrl("--webhook", Options.Webhook));
  RETURN_IF_ERROR(checkHttpUrl("--web-url", Options.WebUrl));
  RETURN_IF_ERROR(checkGitHubOptions(Options));
  ASSIGN_OR_RETURN(auto Db, Database::open(Options.Database));
  RETURN_IF_ERROR(checkRemotes(*Db, Options));
  if (Options.FreeLeases)
    RETURN_IF_ERROR(releaseAllTasks(*Db));
  ASSIGN_OR_RETURN(auto Meters, Metrics::start(Options.Metrics));
  std::unique_ptr<HttpServer> Web;
  if (!Options.Web.empty())
    RETURN_IF_ERROR(bindSite(Options).moveInto(Web));
  auto Running = std::make_unique<RunningCoordinator>(
      Options, std::move(Db), std::move(Meters), std::move(Web));
  RETURN_IF_ERROR(Running->listen(Options.Listen, std::move(Credentials)));
  Running->startChores();
  return Running;
}

} // namespace regbench
