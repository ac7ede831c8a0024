#include "workers/suites/lit/Pipeline.h"

#include "support/Arguments.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regbench::lit {
namespace {

constexpr StringLiteral OutputOptions[] = {"o",
                                           "output",
                                           "pass-remarks-output",
                                           "split-dwarf-output",
                                           "info-output-file",
                                           "stack-usage-file"};

constexpr StringLiteral LlvmTools[] = {
    "llc", "opt", "FileCheck", "count", "split-file", "obj2yaml", "yaml2obj"};

/// These write only to their streams, and their arguments may look like paths.
constexpr StringLiteral Filters[] = {
    "FileCheck", "sed", "grep", "echo", "printf", "tr", "cat",  "cmp",
    "diff",      "wc",  "head", "tail", "cut",    "ls", "true", "false"};

constexpr StringLiteral FileUtilities[] = {"rm", "mkdir", "touch", "cp",
                                           "mv", "sort",  "uniq"};

bool isOperand(StringRef Arg) { return !Arg.empty() && !Arg.starts_with("-"); }

bool editsInPlace(StringRef SedArg) {
  return SedArg.starts_with("--i") ||
         (SedArg.consume_front("-") &&
          SedArg.ltrim("Enrsuzb").starts_with("i"));
}

} // namespace

std::string SimpleCommand::resolve(StringRef Word) const {
  SmallString<128> Joined(Word.starts_with("/") ? StringRef() : Folder);
  sys::path::append(Joined, Word);
  sys::path::remove_dots(Joined, /*remove_dot_dot=*/true);
  return std::string(Joined);
}

std::optional<StringRef> SimpleCommand::option(StringRef Name) const {
  for (size_t I = Args.size() - 1; I > 0; --I) {
    const auto [Key, Value] = splitOption(Args[I]);
    if (Key != Name)
      continue;
    const bool Joined = StringRef(Args[I]).contains('=');
    return Joined || I + 1 == Args.size() ? Value : StringRef(Args[I + 1]);
  }
  return std::nullopt;
}

std::vector<std::string> SimpleCommand::outputs() const {
  std::vector<std::string> Files;
  if (is_contained(Filters, program()))
    return Files;
  for (StringRef Name : OutputOptions)
    if (const auto Value = option(Name); Value && isOperand(*Value))
      Files.push_back(resolve(*Value));
  if (is_contained({"rm", "mkdir", "touch"}, program())) {
    for (StringRef Arg : make_filter_range(drop_begin(Args), isOperand))
      Files.push_back(resolve(Arg));
  } else if (is_contained({"split-file", "cp", "mv", "llvm-objcopy"},
                          program())) {
    Files.push_back(resolve(Args.back()));
  }
  erase(Files, NullDevice);
  return Files;
}

std::vector<std::string> SimpleCommand::writes() const {
  std::vector<std::string> Files = outputs();
  for (const Redirect &R : Redirects)
    if ((R.How == Redirect::Mode::Write || R.How == Redirect::Mode::Append) &&
        R.File != NullDevice)
      Files.push_back(R.File);
  return Files;
}

std::vector<std::string> SimpleCommand::reads() const {
  std::vector<std::string> Files;
  for (StringRef Arg : drop_begin(Args)) {
    const StringRef Word = isOperand(Arg) ? Arg : splitOption(Arg).second;
    if (!Word.empty())
      Files.push_back(resolve(Word));
  }
  // A file that is named twice is read as well as written.
  for (const std::string &Output : outputs())
    if (const auto Found = find(Files, Output); Found != Files.end())
      Files.erase(Found);
  for (const Redirect &R : Redirects)
    if (R.How == Redirect::Mode::Read || R.How == Redirect::Mode::Append)
      Files.push_back(R.File);
  return Files;
}

bool overlaps(StringRef A, StringRef B) {
  if (A.size() < B.size())
    std::swap(A, B);
  return !B.empty() && A.consume_front(B) && (A.empty() || A.starts_with("/"));
}

bool staysInRoot(StringRef Resolved) {
  return !Resolved.starts_with("/") && !overlaps(Resolved, "..");
}

bool isLlvmTool(StringRef Program) {
  return is_contained(LlvmTools, Program) ||
         (Program.starts_with("llvm-") && !Program.contains('/') &&
          // These execute their input, or run a program that it names.
          !is_contained({"llvm-exegesis", "llvm-jitlink", "llvm-rtdyld",
                         "llvm-reduce", "llvm-windres", "llvm-rc"},
                        Program));
}

std::string whyRefused(const SimpleCommand &Command) {
  const StringRef Program = Command.program();
  const bool IsFilter = is_contained(Filters, Program);
  if (!IsFilter && !isLlvmTool(Program) &&
      !is_contained(FileUtilities, Program))
    return Program.str() + " is not among the programs that RUN lines may use";
  if (Program == "sed" && any_of(Command.Args, editsInPlace))
    return "sed may not edit in place";
  for (StringRef Entry : Command.Environment)
    if (Entry.starts_with("LD_"))
      return "RUN lines may not set " + Entry.split('=').first.str();

  std::vector<std::string> Files = Command.writes();
  if (!IsFilter)
    append_range(Files, Command.reads());
  if (is_contained(FileUtilities, Program))
    for (StringRef Arg : Command.Args)
      if (Arg.starts_with("-") && Arg.find_first_of("/.=") != StringRef::npos)
        return Program.str() + " may not take " + Arg.str();
  Files.push_back(Command.Folder);
  for (const std::string &File : Files)
    if (File != NullDevice && !staysInRoot(File))
      return File + " is outside the test's folder";
  return "";
}

} // namespace regbench::lit
