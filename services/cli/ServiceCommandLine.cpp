// The options of the commands for a shared service.

#include "services/cli/CommandSet.h"

namespace regbench::cli {
namespace {

const std::map<std::string, WebhookFormat> WebhookFormats = {
    {"json", WebhookFormat::Json},
    {"slack", WebhookFormat::Slack},
    {"discord", WebhookFormat::Discord},
    {"teams", WebhookFormat::Teams}};

class ServiceCommands : public CommandSet {
public:
  ServiceCommands(CLI::App &App, std::function<CommandOutcome()> &Slot)
      : CommandSet(Slot) {
    addQueries(App);
    addCoordinatorCommand(App);
    addWorkerCommand(App);
    addTokenCommands(App);
    command(App, "setup", "Obtain LLVM's source and the programs suite",
            prepareMachine);
    addState(command(App, "doctor", "Check this machine, and name each remedy",
                     [this] { return examineMachine(Where); }),
             Where);
  }

private:
  void addDatabase(CLI::App &Command) {
    CLI::Option &Url = option(Command, "--database", Server.Database, "URL",
                              "A libpq URL or connection string");
    Url.required(!defaultTo("REGBENCH_DATABASE", Url, Server.Database));
  }

  void addQueries(CLI::App &App) {
    CLI::App &Queue =
        command(App, "queue", "Show the workers and the work that waits",
                [this] { return showQueue(resolveLocation(Where), AsJson); });
    addCoordinator(Queue, Where);
    addState(Queue, Where);
    Queue.add_flag("--json", AsJson, "The API's Queue in JSON");

    CLI::App &Past =
        command(App, "history", "Show the steps along main, or one series",
                [this] { return showHistory(Where, History); });
    addCoordinator(Past, Where, /*Required=*/true);
    CLI::Option &Target = option(Past, "--target", History.Target, "NAME",
                                 "The series of this target's total");
    option(Past, "--pass", History.Pass, "NAME",
           "The series of this pass on --target")
        .needs(&Target);
    option(Past, "--lnt", History.Lnt, "DIR",
           "Write every series there, as reports for LNT")
        .excludes(&Target);
  }

  llvm::Error serve() {
    Server.WatchInterval = std::chrono::seconds(WatchSeconds);
    Server.LeaseDuration = std::chrono::seconds(LeaseSeconds);
    Server.WebhookPayload = WebhookFormats.at(WebhookFormatName);
    v1::Submission &Watched = Server.Watched;
    Watched.mutable_targets()->Assign(What.Targets.begin(), What.Targets.end());
    Watched.mutable_filters()->Assign(What.Filters.begin(), What.Filters.end());
    for (const std::string &Name : What.Suites)
      Watched.add_suites()->set_name(Name);
    Watched.set_quick(What.Quick);
    Watched.set_no_verify(What.NoVerify);
    Watched.set_no_assertions(What.NoAssertions);
    return serveAsCoordinator(Server);
  }

  void addGitHubOptions(CLI::App &Serve) {
    GitHubOptions &GitHub = Server.GitHub;
    option(Serve, "--github-secret-file", GitHub.SecretFile, "FILE",
           "Holds the secret of GitHub's webhook, for /regbench comments");
    option(Serve, "--github-token-file", GitHub.TokenFile, "FILE",
           "Holds the token that posts comments and statuses");
    option(Serve, "--github-api-url", GitHub.ApiUrl, "URL", "GitHub's REST API")
        .capture_default_str();
    option(Serve, "--github-allow-flag", GitHub.AllowedFlags, "GLOB",
           "llc flags that a comment may pass (repeatable; default: none)");
  }

  void addCoordinatorCommand(CLI::App &App) {
    CLI::App &Serve =
        command(App, "coordinator", "Serve the API from a PostgreSQL database",
                [this] { return serve(); });
    addDatabase(Serve);
    option(
        Serve, "--state", Server.StateDirectory, "DIR",
        "Directory for the mirror of the remotes (default: ~/.cache/regbench)");
    addCacheLimit(Serve, Server.MaxCacheBytes);
    option(Serve, "--listen", Server.Listen, "HOST:PORT",
           "Where to serve gRPC; port 0 picks a free one")
        .capture_default_str();
    Serve
        .add_option("--metrics", Server.Metrics,
                    "Where to serve /metrics; '' for nowhere")
        ->type_name("HOST:PORT")
        ->capture_default_str();
    option(Serve, "--web", Server.Web, "HOST:PORT",
           "Where to serve the site and the JSON API");
    option(Serve, "--web-url", Server.WebUrl, "URL",
           "How users reach --web, for links");
    option(Serve, "--public-address", Server.PublicAddress, "HOST:PORT",
           "How users reach --listen, for printed commands");
    Serve.add_flag("--public-read", Server.PublicRead,
                   "Show the runs of pushed commits on --web without a token");
    option(Serve, "--tls-certificate", Server.TlsCertificate, "FILE",
           "PEM; with it, every call needs a token");
    option(Serve, "--tls-key", Server.TlsKey, "FILE", "The certificate's key");
    defaultTo("REGBENCH_WEBHOOK",
              option(Serve, "--webhook", Server.Webhook, "URL",
                     "Gets each finished run of a branch"),
              Server.Webhook);
    option(Serve, "--webhook-format", WebhookFormatName, "FORMAT",
           "The payload of --webhook (default: json)")
        .check(CLI::IsMember(WebhookFormats));
    addGitHubOptions(Serve);
    addCount(Serve, "--keep-days", Server.KeepDays, 36500,
             "Then keep only a run's report (default: keep all for ever)");
    addCount(Serve, "--lease-seconds", LeaseSeconds, 3600,
             "When a silent worker loses its task (default: 30)");

    option(Serve, "--remote", Server.Remotes, "URL",
           "A repository to watch and accept (repeatable; the first has main)");
    Serve
        .add_option("--watch-seconds", WatchSeconds,
                    "How often to look for pushes (default: 30; 0 for never)")
        ->type_name("N");
    option(Serve, "--targets", What.Targets, "LIST", "For watched branches")
        .delimiter(',');
    option(Serve, "--suite", What.Suites, "SUITE",
           "For watched branches: codegen, scaling or a published name");
    option(Serve, "--filter", What.Filters, "GLOB", "For watched branches");
    Serve.add_flag("--quick", What.Quick, "For watched branches");
    Serve.add_flag("--no-verify", What.NoVerify,
                   "No machine verifier on cases with equal output");
    Serve.add_flag("--no-assertions", What.NoAssertions,
                   "For watched branches");
  }

  void addWorkerCommand(CLI::App &App) {
    CLI::App &Work =
        command(App, "worker", "Build and measure for a coordinator", [this] {
          Worker.IdleLimit = std::chrono::seconds(IdleSeconds);
          return serveAsWorker(Where, Worker);
        });
    addCoordinator(Work, Where, /*Required=*/true);
    addState(Work, Where);
    addJobs(Work, Worker.Jobs);
    addCacheLimit(Work, Worker.MaxCacheBytes);
    option(Work, "--metrics", Worker.Metrics, "HOST:PORT",
           "Where to serve /metrics");
    addCount(Work, "--idle-seconds", IdleSeconds, 86400,
             "Exit after this long with no task (default: never)");
  }

  void addTokenCommands(CLI::App &App) {
    CLI::App &Token =
        *App.add_subcommand("token", "Create, list and revoke tokens");
    Token.require_subcommand(1);
    CLI::App &Create = command(Token, "create", "Print a new token", [this] {
      return addToken(Server.Database, Name, Role);
    });
    option(Create, "name", Name, "NAME", "Who holds it").required();
    option(Create, "--role", Role, "ROLE", "read, submit, worker or admin")
        .required();
    addDatabase(Create);
    CLI::App &Revoke =
        command(Token, "revoke", "Refuse a token from now on",
                [this] { return dropToken(Server.Database, Name); });
    option(Revoke, "name", Name, "NAME", "Who holds it").required();
    addDatabase(Revoke);
    addDatabase(command(Token, "list", "List the tokens in use",
                        [this] { return showTokens(Server.Database); }));
  }

  Place Where;
  CoordinatorOptions Server;
  SubmissionOptions What;
  WorkerOptions Worker;
  HistoryOptions History;
  std::string Name, Role, WebhookFormatName = "json";
  unsigned WatchSeconds = 30, LeaseSeconds = 30, IdleSeconds = 0;
  bool AsJson = false;
};

} // namespace

std::shared_ptr<CommandSet>
addServiceCommands(CLI::App &App, std::function<CommandOutcome()> &Slot) {
  return std::make_shared<ServiceCommands>(App, Slot);
}

} // namespace regbench::cli
