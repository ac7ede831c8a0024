// What the command line says about the comparison to make.

#ifndef REGBENCH_SERVICES_CLI_SUBMISSION_SUBMISSIONOPTIONS_H
#define REGBENCH_SERVICES_CLI_SUBMISSION_SUBMISSIONOPTIONS_H

#include <string>
#include <vector>

namespace regbench::cli {

/// Each field holds the flag of its name, as typed. Empty means not given.
struct SubmissionOptions {
  std::string Repo;
  std::string Base;
  std::string Head;
  std::string Patch;
  /// The remote from which workers on other machines fetch commits. Empty if
  /// they read the repository itself.
  std::string Remote;
  std::string BaseLlc;
  std::string HeadLlc;
  std::string BuildDirectory;
  std::vector<std::string> BaseArgs;
  std::vector<std::string> HeadArgs;
  std::vector<std::string> Targets;
  std::vector<std::string> Suites;
  std::vector<std::string> Filters;
  std::vector<std::string> Configs;
  std::string Counter;
  std::string State;
  unsigned Layouts = 0;
  bool Quick = false;
  bool NoSkip = false;
  bool VerifyAll = false;
  bool NoAssertions = false;
  bool NoVerify = false;
  bool ApplyToBaseline = false;
  bool Stats = false;
};

} // namespace regbench::cli

#endif
