// Calls to GitHub's REST API, within its rate limits.

#ifndef REGBENCH_SERVICES_COORDINATOR_NOTIFY_GITHUBAPI_H
#define REGBENCH_SERVICES_COORDINATOR_NOTIFY_GITHUBAPI_H

#include "services/coordinator/api/Gate.h"

#include "llvm/Support/JSON.h"

namespace regbench {

/// Serves one attempt at one command, on one thread.
class GitHubApi {
public:
  /// \p Repository is the OWNER/NAME that paths are relative to.
  GitHubApi(Backend &Shared, std::string Repository)
      : Shared(Shared), Repository(std::move(Repository)) {}

  /// Each returns null for a 404, and an error for any other failure.
  llvm::Expected<llvm::json::Value> get(const llvm::Twine &Path) {
    return getFrom(Repository, Path);
  }
  llvm::Expected<llvm::json::Value> getFrom(llvm::StringRef OtherRepository,
                                            const llvm::Twine &Path);
  llvm::Expected<llvm::json::Value> write(llvm::StringRef Method,
                                          const llvm::Twine &Path,
                                          llvm::json::Object Body);

  /// Whether a response reached a rate limit. Later calls then fail unsent, and
  /// no coordinator claims a command until the limit resets.
  bool isRateLimited() const { return IsRateLimited; }

private:
  llvm::Expected<llvm::json::Value> sendRequest(llvm::StringRef Method,
                                                const std::string &Path,
                                                std::string Body);

  Backend &Shared;
  const std::string Repository;
  bool IsRateLimited = false;
};

/// The content of \p File without surrounding whitespace, which has to be one
/// nonempty line.
llvm::Expected<std::string> readSecretFile(const std::string &File);

/// These read the member at a dotted \p Path, such as "head.repo.full_name". A
/// member that is missing or of another type gives null, "" or 0.
const llvm::json::Value *findMember(const llvm::json::Value &Root,
                                    llvm::StringRef Path);
std::string getString(const llvm::json::Value &Root, llvm::StringRef Path);
int64_t getInteger(const llvm::json::Value &Root, llvm::StringRef Path);
int64_t getEpochSeconds(const llvm::json::Value &Root, llvm::StringRef Path);

} // namespace regbench

#endif
