#include "support/Git.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "support/cache/Eviction.h"
#include "support/cache/Manifest.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace regbench {

Command GitRepository::command(ArrayRef<std::string> Args) const {
  // With these SSH_ variables, a prompt of ssh fails instead of blocking.
  Command Git{.Args = {"git", "-C", Folder.string()},
              .Environment = {"GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0",
                              "SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=force",
                              "LC_ALL=C"}};
  for (const std::string &Setting : Settings)
    append_values(Git.Args, "-c", Setting);
  append_range(Git.Args, Args);
  append_range(Git.Environment, Environment);
  return Git;
}

Expected<std::string> GitRepository::query(ArrayRef<std::string> Args) const {
  ASSIGN_OR_RETURN(const CommandResult Result, runCommand(command(Args)));
  return Result.succeeded() ? StringRef(Result.Stdout).rtrim('\n').str() : "";
}

std::chrono::seconds getFetchTimeout() {
  unsigned Seconds = 0;
  to_integer(StringRef(std::getenv("REGBENCH_FETCH_TIMEOUT")), Seconds, 10);
  return std::chrono::seconds(Seconds ? Seconds : 120);
}

Expected<CommandResult> GitRepository::fetch(ArrayRef<std::string> Args,
                                             const std::stop_token &Stop,
                                             StringRef Input) const {
  // --keep selects index-pack, which reports progress while it receives.
  Command Fetch = command({"fetch", "--progress", "--keep", "--no-tags",
                           "--no-write-fetch-head", "--recurse-submodules=no"});
  append_range(Fetch.Args, Args);
  Fetch.Input = Input;
  Fetch.IdleTimeout = getFetchTimeout();
  Fetch.Stop = Stop;
  return runCommand(Fetch);
}

Error createMissingObjectError(const GitRepository &Repository,
                               const Twine &Cause) {
  return inputError("cannot read all the files of " +
                    Repository.folder().string() + " (" + Cause +
                    "); if it is a partial clone, run `git fetch --refetch "
                    "--no-filter` there");
}

std::string describeGitFailure(const CommandResult &Result) {
  if (Result.TimedOut)
    return "no response for " + itostr(getFetchTimeout().count()) + " s";
  // Progress lines are overwritten in place, so they have a carriage return in
  // the middle.
  for (StringRef Line : split(Result.Stderr, '\n'))
    if (Line = Line.trim(); !Line.empty() && !Line.contains('\r') &&
                            !Line.starts_with("remote: ")) {
      Line.consume_front("fatal: ");
      Line.consume_front("error: ");
      return toText(Line);
    }
  return "git exited with status " + itostr(Result.Status.Code);
}

Expected<std::string> GitRepository::output(ArrayRef<std::string> Args,
                                            StringRef Input) const {
  Command Git = command(Args);
  Git.Input = Input;
  return commandOutput(Git);
}

Expected<std::optional<std::string>>
GitRepository::resolve(StringRef Name) const {
  ASSIGN_OR_RETURN(CommandResult Result,
                   runCommand(command({"rev-parse", "--verify", "--quiet",
                                       "--end-of-options", Name.str()})));
  if (!Result.succeeded())
    return std::nullopt;
  return StringRef(Result.Stdout).trim().str();
}

Expected<std::map<std::string, std::string>>
GitRepository::listFiles(const std::string &Tree,
                         ArrayRef<std::string> Folders) const {
  std::vector<std::string> Args = {"--literal-pathspecs", "ls-tree", "-rz",
                                   "--full-tree", Tree};
  append_range(Args, Folders);
  ASSIGN_OR_RETURN(const std::string Listing, output(Args));
  std::map<std::string, std::string> Files;
  for (const StringRef Entry : split(Listing, '\0')) {
    // "MODE TYPE ID\tPATH", where only regular files have a mode of 100xxx.
    const auto [About, Name] = Entry.split('\t');
    if (About.starts_with("100"))
      Files.emplace_hint(Files.end(), Name, About.rsplit(' ').second);
  }
  return Files;
}

Expected<Descriptor> GitRepository::lockAsMirror() const {
  ASSIGN_OR_RETURN(Descriptor Lock, lockCachedDirectory(Folder));
  // A file that is truncated while the mirror is in use enters the next
  // manifest.
  if (matchesManifest(Folder) &&
      !errorToBool(output({"for-each-ref", "--count=1"}).takeError()))
    return Lock;
  RETURN_IF_ERROR(removeAll(Folder));
  RETURN_IF_ERROR(createFolder(Folder));
  RETURN_IF_ERROR(
      output({"init", "--quiet", "--bare", "--template="}).takeError());
  RETURN_IF_ERROR(writeManifest(Folder));
  return Lock;
}

std::string cleanPatch(StringRef Saved) {
  // PowerShell saves a command's output as UTF-16.
  if (hasUTF16ByteOrderMark(ArrayRef(Saved.data(), Saved.size())))
    return cleanPatch(cleanText(Saved.str()));
  Saved.consume_front("\xEF\xBB\xBF");
  // A header ends in CRLF only if every line of the file was saved that way.
  const std::string Patch = Saved.split('\n').first.ends_with("\r")
                                ? join(split(Saved, "\r\n"), "\n")
                                : Saved.str();
  return Patch.ends_with('\n') ? Patch : Patch + '\n';
}

} // namespace regbench
