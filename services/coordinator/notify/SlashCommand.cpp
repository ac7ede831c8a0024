#include "services/coordinator/notify/SlashCommand.h"

#include "support/Error.h"
#include "support/Globs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace regbench {

static constexpr size_t MaxCommandBytes = 2000;

static Error checkFlag(StringRef Flag, ArrayRef<std::string> AllowedFlags) {
  for (const std::string &Glob : AllowedFlags) {
    ASSIGN_OR_RETURN(const GlobPattern Pattern, parseGlob(Glob));
    if (Pattern.match(Flag))
      return Error::success();
  }
  return inputError("the flag " + Flag +
                    " is not allowed; the coordinator allows " +
                    (AllowedFlags.empty() ? "none" : join(AllowedFlags, ", ")));
}

std::optional<std::string> findSlashCommand(StringRef CommentBody) {
  const StringRef Line = CommentBody.ltrim().split('\n').first.rtrim();
  if (getToken(Line).first != "/regbench")
    return std::nullopt;
  // One byte over the limit is enough for parseSlashCommand to reject it.
  return Line.take_front(MaxCommandBytes + 1).str();
}

Expected<v1::Submission> parseSlashCommand(StringRef CommandLine,
                                           const v1::Submission &Defaults,
                                           ArrayRef<std::string> AllowedFlags) {
  if (CommandLine.size() > MaxCommandBytes)
    return inputError("the command is over " + Twine(MaxCommandBytes) +
                      " bytes");
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(CommandLine, Saver, Words);

  v1::Submission Options, Result = Defaults;
  for (size_t Index = 1; Index < Words.size(); ++Index) {
    const StringRef Word = Words[Index];
    if (Word == "--quick" || Word == "--full") {
      Result.set_quick(Word == "--quick");
      continue;
    }
    auto [Name, Value] = Word.split('=');
    if (!is_contained(
            {"--targets", "--suite", "--filter", "--base-arg", "--head-arg"},
            Name))
      return inputError(Word +
                        " is not an option; use --targets, --suite, --filter, "
                        "--quick, --full, --base-arg or --head-arg");
    if (Name == Word && Index + 1 < Words.size())
      Value = Words[++Index];
    if (Value.empty())
      return inputError(Name + " needs a value");

    if (Name == "--targets") {
      for (const StringRef Target : split(Value, ','))
        Options.add_targets(Target.str());
    } else if (Name == "--suite") {
      Options.add_suites()->set_name(Value.str());
    } else if (Name == "--filter") {
      Options.add_filters(Value.str());
    } else {
      RETURN_IF_ERROR(checkFlag(Value, AllowedFlags));
      *(Name == "--base-arg" ? Options.add_base_args()
                             : Options.add_head_args()) = Value;
    }
  }
  if (!Options.targets().empty())
    Result.clear_targets();
  if (!Options.suites().empty())
    Result.clear_suites();
  if (!Options.filters().empty())
    Result.clear_filters();
  Result.MergeFrom(Options);
  return Result;
}

} // namespace regbench
