#include "services/coordinator/runs/Remotes.h"
#include "services/coordinator/ApiError.h"
#include "services/coordinator/runs/SubmissionChecks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regbench {

/// Equal for the https and ssh URLs of one repository.
static std::string identityOf(StringRef Url) {
  static const Regex Parts(
      "^([a-z]+://)?([^/@]*@)?([^/:]*)(:[0-9]+/|[:/])(.*)$");
  Url = Url.rtrim('/');
  Url.consume_back(".git");
  SmallVector<StringRef> Match;
  return Parts.match(Url, &Match) ? Match[3].lower() + "/" + Match[5].str()
                                  : Url.str();
}

Error checkRemotes(Session &Db, const CoordinatorOptions &Options) {
  for (const std::string &Url : Options.Remotes) {
    RETURN_IF_ERROR(checkRepository(Url));
    if (Regex("^https?://[^/]*@").match(Url))
      return inputError(
          "everyone who reads a run sees its URL; keep the remote's user and "
          "password in git's credential helper");
  }
  v1::Submission Trial = Options.Watched;
  Trial.mutable_source()->set_repository("/");
  Trial.mutable_source()->mutable_base()->set_commit(std::string(40, '0'));
  *Trial.mutable_source()->mutable_head() = Trial.source().base();
  return normalize(Db, Trial);
}

Error admitSources(ArrayRef<std::string> Remotes, Role Caller,
                   v1::Submission &Submission) {
  if (Submission.has_prebuilt() && Caller != Role::Admin)
    return apiError(grpc::PERMISSION_DENIED,
                    "only an administrator can name compilers on the workers; "
                    "submit revisions");
  if (!Submission.build_directory().empty() && Caller != Role::Admin)
    return apiError(
        grpc::PERMISSION_DENIED,
        "a service cannot use a build directory; use `regbench run`");
  if (!Submission.has_source())
    return Error::success();

  const std::string Given = Submission.source().repository();
  RETURN_IF_ERROR(checkRepository(Given));
  // A remote that is spelt just so goes first.
  if (is_contained(Remotes, Given))
    return Error::success();
  for (const std::string &Url : Remotes)
    if (identityOf(Url) == identityOf(Given)) {
      Submission.mutable_source()->set_repository(Url);
      return Error::success();
    }
  if (Given.starts_with("/") && Caller == Role::Admin)
    return Error::success();
  return apiError(grpc::PERMISSION_DENIED,
                  "workers do not fetch from " + Given + "; " +
                      (Remotes.empty()
                           ? "start the coordinator with --remote for it"
                           : "submit against " + join(Remotes, " or ")));
}

} // namespace regbench
