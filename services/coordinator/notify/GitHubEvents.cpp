#include "services/coordinator/notify/GitHubEvents.h"

#include "services/coordinator/notify/GitHubApi.h"
#include "services/coordinator/notify/SlashCommand.h"
#include "services/coordinator/runs/Remotes.h"
#include "services/coordinator/store/PullRequests.h"
#include "support/Globs.h"

#include "llvm/ADT/StringExtras.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

using namespace llvm;

namespace regbench {

static constexpr int MaxHourlyCommandCount = 30;

static Error verifySignature(const GitHubOptions &Options,
                             const HttpRequest &Request) {
  ASSIGN_OR_RETURN(const std::string Secret,
                   readSecretFile(Options.SecretFile));
  uint8_t Digest[SHA256_DIGEST_LENGTH];
  if (!HMAC(EVP_sha256(), Secret.data(), Secret.size(),
            StringRef(Request.Body).bytes_begin(), Request.Body.size(), Digest,
            nullptr))
    return failure("cannot compute an HMAC");
  const std::string Correct = "sha256=" + toHex(Digest, /*LowerCase=*/true);
  const std::string Received = Request.Headers.lookup("x-hub-signature-256");
  if (Received.size() != Correct.size() ||
      CRYPTO_memcmp(Received.data(), Correct.data(), Correct.size()))
    return apiError(grpc::PERMISSION_DENIED,
                    "X-Hub-Signature-256 does not match --github-secret-file");
  return Error::success();
}

Error checkGitHubOptions(const CoordinatorOptions &Options) {
  const GitHubOptions &GitHub = Options.GitHub;
  if (GitHub.TokenFile.empty() != GitHub.SecretFile.empty())
    return inputError(
        "GitHub needs both --github-token-file and --github-secret-file");
  if (!GitHub.isEnabled())
    return Error::success();
  if (Options.Web.empty() || Options.Remotes.empty())
    return inputError(
        "GitHub needs --web for its webhook, and --remote for its repository");
  for (const std::string &Glob : GitHub.AllowedFlags)
    RETURN_IF_ERROR(parseGlob(Glob).takeError());
  for (const std::string &File : {GitHub.TokenFile, GitHub.SecretFile})
    RETURN_IF_ERROR(readSecretFile(File).takeError());
  return checkHttpUrl("--github-api-url", GitHub.ApiUrl);
}

Expected<std::string> receiveGitHubEvent(Backend &Shared,
                                         const HttpRequest &Request) {
  RETURN_IF_ERROR(verifySignature(Shared.Options.GitHub, Request));
  const auto Event = expectedToOptional(json::parse(Request.Body));
  if (!Event)
    return inputError("the body is not JSON; set the webhook's content type to "
                      "application/json");
  if (Request.Headers.lookup("x-github-event") != "issue_comment" ||
      getString(*Event, "action") != "created" ||
      !findMember(*Event, "issue.pull_request"))
    return "ignored: not a new comment on a pull request";
  const auto CommandLine = findSlashCommand(getString(*Event, "comment.body"));
  if (!CommandLine)
    return "ignored: the comment does not start with /regbench";

  v1::Submission Submission;
  Submission.mutable_source()->set_repository(
      getString(*Event, "repository.clone_url"));
  RETURN_IF_ERROR(
      admitSources(Shared.Options.Remotes, Role::Submit, Submission));
  const PullRequestComment Comment{
      .Id = getInteger(*Event, "comment.id"),
      .Repository = getString(*Event, "repository.full_name"),
      .Remote = Submission.source().repository(),
      .PullNumber = getInteger(*Event, "issue.number"),
      .Author = getString(*Event, "comment.user.login"),
      .CommandLine = *CommandLine,
      .EpochSeconds = getEpochSeconds(*Event, "comment.created_at")};
  if (!Comment.Id || Comment.Repository.empty() || !Comment.PullNumber ||
      Comment.Author.empty() || !Comment.EpochSeconds)
    return inputError("the event lacks its repository's name, its issue's "
                      "number, or its comment's id, user or time");
  ASSIGN_OR_RETURN(const bool IsQueued,
                   insertCommand(Shared.Db, Comment, MaxHourlyCommandCount));
  if (!IsQueued)
    return apiError(grpc::RESOURCE_EXHAUSTED, "a user may give " +
                                                  Twine(MaxHourlyCommandCount) +
                                                  " commands an hour");
  return "queued";
}

} // namespace regbench
