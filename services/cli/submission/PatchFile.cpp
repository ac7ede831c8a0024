#include "services/cli/submission/PatchFile.h"

#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace regbench::cli {
namespace {

/// \p Patch without the escape sequences of `git diff --color`.
std::string removeColor(StringRef Patch) {
  if (!Patch.contains("\x1b[1mdiff --git "))
    return Patch.str();
  std::string Plain;
  while (!Patch.empty()) {
    const auto [Text, Rest] = Patch.split("\x1b[");
    Plain += Text;
    Patch = Rest.ltrim("0123456789;").substr(1);
  }
  return Plain;
}

/// Whether a header names one path twice, as with --no-prefix.
bool lacksPrefixes(StringRef Patch) {
  return any_of(split(Patch, '\n'), [](StringRef Line) {
    return Line.consume_front("diff --git ") &&
           Line.take_front(Line.size() / 2) == Line.take_back(Line.size() / 2);
  });
}

bool hasContextLines(StringRef Patch) {
  bool InHunk = false;
  for (const StringRef Line : split(Patch, '\n')) {
    if (InHunk && Line.starts_with(" "))
      return true;
    InHunk =
        Line.starts_with("@@ ") ||
        (InHunk && !Line.empty() && StringRef("+-\\").contains(Line.front()));
  }
  return false;
}

/// How many of \p Paths and of their directories \p Commit has under \p Root.
Expected<size_t> countExistingPaths(const GitRepository &Repository,
                                    const std::string &Commit,
                                    const std::string &Root,
                                    ArrayRef<std::string> Paths) {
  ASSIGN_OR_RETURN(const std::string Listing,
                   Repository.query({"ls-tree", "-rtz", "--name-only",
                                     Commit + ":" + Root}));
  StringSet<> Existing;
  Existing.insert_range(split(Listing, '\0'));
  size_t Count = 0;
  for (const std::string &Name : Paths)
    for (Path Prefix = Name; Prefix.has_relative_path();
         Prefix = Prefix.parent_path())
      Count += Existing.contains(Prefix.native());
  return Count;
}

} // namespace

Error applyPatchFile(const GitRepository &Repository, const std::string &Commit,
                     const std::string &File) {
  const std::string Name = File == "-" ? "the standard input" : File;
  const auto Saved = MemoryBuffer::getFileOrSTDIN(File);
  if (!Saved)
    return inputError("cannot read " + Name + ": " +
                      Saved.getError().message() +
                      "; give --patch the output of git diff");
  if ((*Saved)->getBufferSize() > MaxPatchBytes)
    return inputError(Name + " is larger than " + Twine(MaxPatchBytes >> 20) +
                      " MiB; commit the change instead");
  const std::string Patch = removeColor(cleanPatch((*Saved)->getBuffer()));

  std::vector<std::string> Args = {"apply", "--cached", "--whitespace=nowarn",
                                   lacksPrefixes(Patch) ? "-p0" : "-p1"};
  if (!hasContextLines(Patch))
    Args.emplace_back("--unidiff-zero");
  const auto Apply = [&](ArrayRef<std::string> Options) {
    Command Git = Repository.command(Args);
    append_range(Git.Args, Options);
    Git.Input = Patch;
    return runCommand(Git);
  };

  ASSIGN_OR_RETURN(const CommandResult Summary,
                   Apply({"--numstat", "-z", "--no-cached"}));
  if (!Summary.succeeded())
    return inputError(Name + " is not a valid patch (" +
                      describeGitFailure(Summary) +
                      "); give --patch the output of git diff");
  std::vector<std::string> Paths;
  // Each entry is "ADDED\tREMOVED\tPATH".
  for (const StringRef Entry : split(Summary.Stdout, '\0'))
    if (!Entry.empty())
      Paths.emplace_back(Entry.split('\t').second.split('\t').second);

  // `git diff --relative` in llvm/ leaves that directory out of the paths.
  if (none_of(Paths,
              [](StringRef Patched) { return Patched.starts_with("llvm/"); })) {
    ASSIGN_OR_RETURN(const size_t RootCount,
                     countExistingPaths(Repository, Commit, "", Paths));
    ASSIGN_OR_RETURN(const size_t LlvmCount,
                     countExistingPaths(Repository, Commit, "llvm", Paths));
    if (LlvmCount > RootCount)
      Args.emplace_back("--directory=llvm");
  }

  RETURN_IF_ERROR(Repository.output({"read-tree", Commit}).takeError());
  ASSIGN_OR_RETURN(const CommandResult Applied, Apply({}));
  if (Applied.succeeded())
    return Error::success();
  const std::string Revision = Commit.substr(0, 10);
  ASSIGN_OR_RETURN(const CommandResult Reversed,
                   Apply({"--reverse", "--check"}));
  if (Reversed.succeeded())
    return inputError(
        Name + " does not apply to " + Revision +
        ", which already has its changes; leave out --patch, or name "
        "an earlier revision with --head");
  return inputError(Name + " does not apply to " + Revision + " (" +
                    describeGitFailure(Applied) +
                    "); name the revision it was made on with --head");
}

} // namespace regbench::cli
