// The coordinator: serves the API, and keeps all its state in PostgreSQL.

#ifndef REGBENCH_SERVICES_COORDINATOR_COORDINATOR_H
#define REGBENCH_SERVICES_COORDINATOR_COORDINATOR_H

#include "regbench/v1/submission.pb.h"
#include "support/cache/Eviction.h"

#include "llvm/Support/Error.h"

#include <chrono>
#include <memory>
#include <string>

namespace regbench {

enum class WebhookFormat { Json, Slack, Discord, Teams };

struct GitHubOptions {
  std::string ApiUrl = "https://api.github.com";
  /// Hold the API token and the webhook's secret. Both are empty to ignore
  /// GitHub.
  std::string TokenFile, SecretFile;
  /// Globs over the llc flags that a comment may pass.
  std::vector<std::string> AllowedFlags;

  bool isEnabled() const { return !SecretFile.empty(); }
};

struct CoordinatorOptions {
  /// A libpq URL or connection string.
  std::string Database;
  /// HOST:PORT, or unix:PATH. Port 0 picks a free port.
  std::string Listen = "127.0.0.1:7420";
  /// HOST:PORT for /metrics. Empty for none.
  std::string Metrics = "127.0.0.1:7421";
  /// How long a lease lasts without a heartbeat.
  std::chrono::milliseconds LeaseDuration = std::chrono::seconds(30);
  /// Hands every leased task back at the start, without counting the attempt.
  /// For when no earlier worker can be alive.
  bool FreeLeases = false;
  /// PEM files. With them the API speaks TLS and every call needs a token.
  /// Without them it listens only on loopback or a Unix socket.
  std::string TlsCertificate;
  std::string TlsKey;

  /// The repositories that workers may fetch from.
  std::vector<std::string> Remotes;
  /// How often to look at their perf/* branches, and at the first one's main.
  /// 0 for never.
  std::chrono::seconds WatchInterval{30};
  /// What to measure on those. Its source is filled in.
  v1::Submission Watched;

  /// HOST:PORT for the pages of runs. Empty for none.
  std::string Web;
  /// How users reach those pages. By default it follows from Web.
  std::string WebUrl;
  /// The HOST:PORT at which users reach Listen, for printed commands. By
  /// default it follows from Listen and WebUrl.
  std::string PublicAddress;
  /// Lets HTTP requests with no token read the runs of pushed commits.
  bool PublicRead = false;
  GitHubOptions GitHub;
  /// Where to post each run of a branch when it ends. Empty for nowhere.
  std::string Webhook;
  WebhookFormat WebhookPayload = WebhookFormat::Json;
  /// After this many days, only a run's report is kept. 0 keeps all for ever.
  unsigned KeepDays = 0;

  /// Holds the mirror of the remotes. Empty for the user's cache directory.
  std::string StateDirectory;
  /// Bounds the stored object files of builds, and also the mirrors.
  uint64_t MaxCacheBytes = DefaultCacheBytes;

  bool needsTokens() const { return !TlsKey.empty(); }

  /// Empty if there are no pages.
  std::string pageOf(llvm::StringRef Run) const {
    return WebUrl.empty()
               ? ""
               : (llvm::StringRef(WebUrl).rtrim('/') + "/" + Run).str();
  }
};

/// Serves from threads of its own until it is destroyed.
class Coordinator {
public:
  /// Brings the schema up to date and starts listening.
  static llvm::Expected<std::unique_ptr<Coordinator>>
  start(CoordinatorOptions Options);

  virtual ~Coordinator() = default;

  /// The addresses as bound, with their real ports.
  virtual std::string address() const = 0;
  virtual std::string metricsAddress() const = 0;
  virtual std::string webUrl() const = 0;
};

} // namespace regbench

#endif
