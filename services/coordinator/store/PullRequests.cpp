#include "services/coordinator/store/PullRequests.h"

#include "services/coordinator/store/Sql.h"

using namespace llvm;
using namespace regbench::sql;

namespace regbench {

static constexpr File PullRequestSql = {
#include "services/coordinator/store/PullRequests.sql.inc"
};

static PullRequestCommand decodeCommand(Row &Fields) {
  return {.Comment = {.Id = Fields.get<int64_t>("comment_id"),
                      .Repository = Fields.get<std::string>("repository"),
                      .Remote = Fields.get<std::string>("remote"),
                      .PullNumber = Fields.get<int64_t>("pull_number"),
                      .Author = Fields.get<std::string>("author"),
                      .CommandLine = Fields.get<std::string>("command_line"),
                      .EpochSeconds = Fields.get<int64_t>("epoch_seconds")},
          .Marker = Fields.get<std::string>("marker"),
          .Run = Fields.getOptional<RunId>("run_id"),
          .Rejection = Fields.get<std::string>("rejection"),
          .ReplyAttempted = Fields.get<bool>("reply_attempted"),
          .ReplyId = Fields.getOptional<int64_t>("reply_id"),
          .ReplyKey = Fields.get<std::string>("reply_key"),
          .StatusKey = Fields.get<std::string>("status_key"),
          .FailureCount = Fields.get<int64_t>("failure_count")};
}

Expected<bool> insertCommand(Session &Db, const PullRequestComment &Comment,
                             int MaxHourlyCount) {
  return hasRow(Db, PullRequestSql["insert_command"],
                {Comment.Id, Comment.Repository, Comment.Remote,
                 Comment.PullNumber, Comment.Author, Comment.CommandLine,
                 Comment.EpochSeconds, MaxHourlyCount});
}

Expected<std::optional<PullRequestCommand>> claimCommand(Session &Db) {
  return selectOne(Db, PullRequestSql["claim_command"], {}, decodeCommand);
}

Error updateCommand(Session &Db, const PullRequestCommand &Command) {
  return execute(Db, PullRequestSql["update_command"],
                 {Command.Comment.Id, Command.Run.value_or(0),
                  Command.Rejection, Command.ReplyAttempted,
                  Command.ReplyId.value_or(0), Command.ReplyKey,
                  Command.StatusKey, Command.FailureCount});
}

Error scheduleCommand(Session &Db, int64_t CommentId,
                      std::optional<std::chrono::milliseconds> Delay) {
  return execute(Db, PullRequestSql["schedule_command"],
                 {CommentId, Delay.has_value(),
                  Delay.value_or(std::chrono::milliseconds(0))});
}

Expected<bool> hasNewerCommand(Session &Db, int64_t CommentId) {
  return hasRow(Db, PullRequestSql["find_newer_command"], {CommentId});
}

Error suspendCommands(Session &Db, std::chrono::milliseconds Duration) {
  return execute(Db, PullRequestSql["suspend_commands"], {Duration});
}

} // namespace regbench
