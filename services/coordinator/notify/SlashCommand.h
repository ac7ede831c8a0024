// The /regbench command of a comment.

#ifndef REGBENCH_SERVICES_COORDINATOR_NOTIFY_SLASHCOMMAND_H
#define REGBENCH_SERVICES_COORDINATOR_NOTIFY_SLASHCOMMAND_H

#include "regbench/v1/submission.pb.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace regbench {

/// The first line of \p CommentBody, if its first word is "/regbench".
std::optional<std::string> findSlashCommand(llvm::StringRef CommentBody);

/// \p Defaults with the options of \p CommandLine applied. Each flag for llc
/// has to match one of the globs \p AllowedFlags.
llvm::Expected<v1::Submission>
parseSlashCommand(llvm::StringRef CommandLine, const v1::Submission &Defaults,
                  llvm::ArrayRef<std::string> AllowedFlags);

} // namespace regbench

#endif
