// The /regbench commands of pull requests, and GitHub's rate limit.

#ifndef REGBENCH_SERVICES_COORDINATOR_STORE_PULLREQUESTS_H
#define REGBENCH_SERVICES_COORDINATOR_STORE_PULLREQUESTS_H

#include "services/coordinator/store/Runs.h"

namespace regbench {

struct PullRequestComment {
  int64_t Id = 0;
  /// OWNER/NAME, and the --remote that it stands for.
  std::string Repository, Remote;
  int64_t PullNumber = 0;
  std::string Author, CommandLine;
  int64_t EpochSeconds = 0;
};

struct PullRequestCommand {
  PullRequestComment Comment;
  /// Unguessable. It identifies the reply among the pull request's comments.
  std::string Marker;
  /// Once the command has been authorized, exactly one of these is set.
  std::optional<RunId> Run;
  std::string Rejection;
  bool ReplyAttempted = false;
  std::optional<int64_t> ReplyId;
  /// Identify what the reply and the commit status last showed.
  std::string ReplyKey, StatusKey;
  /// Consecutive failed attempts.
  int64_t FailureCount = 0;
};

/// Queues \p Comment, unless it is stored already. Returns false, with no
/// change, if its author has given \p MaxHourlyCount commands in the last hour.
llvm::Expected<bool> insertCommand(Session &Db,
                                   const PullRequestComment &Comment,
                                   int MaxHourlyCount);

/// A command that is due, unless GitHub's rate limit is in effect. It is due
/// again in five minutes, unless it is scheduled.
llvm::Expected<std::optional<PullRequestCommand>> claimCommand(Session &Db);

llvm::Error updateCommand(Session &Db, const PullRequestCommand &Command);

/// Makes a command due after \p Delay, or never again if that is empty.
llvm::Error scheduleCommand(Session &Db, int64_t CommentId,
                            std::optional<std::chrono::milliseconds> Delay);

/// Whether a later command of the pull request measures the same head commit.
llvm::Expected<bool> hasNewerCommand(Session &Db, int64_t CommentId);

/// Makes claimCommand return nothing for \p Duration.
llvm::Error suspendCommands(Session &Db, std::chrono::milliseconds Duration);

} // namespace regbench

#endif
