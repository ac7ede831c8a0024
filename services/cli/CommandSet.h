// What the parts of the command line share.

#ifndef REGBENCH_SERVICES_CLI_COMMANDSET_H
#define REGBENCH_SERVICES_CLI_COMMANDSET_H

#include "services/cli/Commands.h"

#include "llvm/Support/Threading.h"

#include <CLI/CLI.hpp>

namespace regbench::cli {

constexpr const char *CoordinatorVariable = "REGBENCH_COORDINATOR";

/// Declares some commands, and holds the values of their options.
class CommandSet {
public:
  /// Parsing sets \p Slot to the command that was typed.
  explicit CommandSet(std::function<CommandOutcome()> &Slot) : Slot(Slot) {}

protected:
  static CommandOutcome outcomeOf(CommandOutcome Outcome) { return Outcome; }
  static CommandOutcome outcomeOf(llvm::Error Problem) {
    if (Problem)
      return Problem;
    return ExitCode::Success;
  }

  template <typename Function>
  CLI::App &command(CLI::App &Parent, const char *Name, const char *Purpose,
                    Function Action) {
    return *Parent.add_subcommand(Name, Purpose)->callback([this, Action] {
      Slot = [Action] { return outcomeOf(Action()); };
    });
  }

  /// An empty value is refused: it is more often an unset variable of a script
  /// than a wish for the default.
  template <typename Value>
  static CLI::Option &option(CLI::App &Command, const char *Name, Value &Field,
                             const char *Type, const char *Help) {
    return *Command.add_option(Name, Field, Help)
                ->type_name(Type)
                ->allow_extra_args(false)
                ->check([](const std::string &Text) {
                  return std::string(Text.empty() ? "the value is empty" : "");
                });
  }

  static void addCount(CLI::App &Command, const char *Name, unsigned &Field,
                       int Most, const char *Help) {
    Command.add_option(Name, Field, Help)
        ->type_name("N")
        ->check(CLI::Range(1, Most).description(""));
  }

  /// CLI11's own envname would also set the fields of the other commands. Gives
  /// whether the variable is set.
  static bool defaultTo(const char *Variable, CLI::Option &Option,
                        std::string &Field) {
    Option.description(Option.get_description() + " (default: $" + Variable +
                       ")");
    Field = llvm::StringRef(std::getenv(Variable));
    return !Field.empty();
  }

  static void addState(CLI::App &Command, Place &Where) {
    option(Command, "--state", Where.State, "DIR",
           "Folder for builds and results (default: ~/.cache/regbench/state)");
  }

  static void addCoordinator(CLI::App &Command, Place &Where,
                             bool Required = false) {
    CLI::Option &Address = option(Command, "--coordinator", Where.Coordinator,
                                  "HOST:PORT", "The coordinator to talk to");
    Address.required(
        !defaultTo(CoordinatorVariable, Address, Where.Coordinator) &&
        Required);
    option(Command, "--token-file", Where.TokenFile, "FILE",
           "Holds the token (default: the token is $REGBENCH_TOKEN)");
    defaultTo("REGBENCH_TLS_AUTHORITY",
              option(Command, "--tls-authority", Where.TlsAuthority, "FILE",
                     "PEM certificates to trust in place of the system's"),
              Where.TlsAuthority);
  }

  static void addCacheLimit(CLI::App &Command, uint64_t &Bytes) {
    Command
        .add_option(
            "--cache-limit", Bytes,
            "Evict cached files beyond this size, such as 500M (default: 10G)")
        ->type_name("SIZE")
        ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""));
  }

  /// A --state that was typed outranks a coordinator from the environment.
  static Place resolveLocation(const Place &Given) {
    if (!Given.State.empty() &&
        llvm::StringRef(std::getenv(CoordinatorVariable)) == Given.Coordinator)
      return {.State = Given.State};
    return Given;
  }

  static void addJobs(CLI::App &Command, unsigned &Jobs) {
    Jobs = llvm::hardware_concurrency().compute_thread_count();
    addCount(Command, "-j,--jobs", Jobs, 4096,
             "How many things to do at once (default: one for each core)");
  }

private:
  std::function<CommandOutcome()> &Slot;
};

/// `baseline build` and `baseline list`.
std::shared_ptr<CommandSet>
addBaselineCommands(CLI::App &App, std::function<CommandOutcome()> &Slot);

/// The commands that run, administer and query a shared service.
std::shared_ptr<CommandSet>
addServiceCommands(CLI::App &App, std::function<CommandOutcome()> &Slot);

} // namespace regbench::cli

#endif
