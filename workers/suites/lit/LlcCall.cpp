#include "workers/suites/lit/LlcCall.h"

#include "support/Arguments.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace regbench::lit {
namespace {

/// The most steps that may write files. It bounds the search for dependencies.
constexpr size_t MaxWritingSteps = 500;

using FileNames = std::set<std::string>;

FileNames readsOf(ArrayRef<SimpleCommand> Commands) {
  FileNames Files;
  for (const SimpleCommand &Command : Commands)
    for (std::string &File : Command.reads())
      Files.insert(std::move(File));
  return Files;
}

FileNames writesOf(const Pipeline &Step) {
  FileNames Files;
  for (const SimpleCommand &Command : Step.Commands)
    for (std::string &File : Command.writes())
      Files.insert(std::move(File));
  return Files;
}

bool touches(const FileNames &Files, StringRef File) {
  return any_of(Files, [&](StringRef Other) { return overlaps(File, Other); });
}

bool intersect(const FileNames &A, const FileNames &B) {
  return any_of(A, [&](StringRef File) { return touches(B, File); });
}

/// The steps that write files, in order, with those files.
using Writers = std::vector<std::pair<size_t, FileNames>>;

Writers findWriters(const Script &Test) {
  Writers Found;
  for (const auto &[Index, Step] : enumerate(Test.Steps))
    if (FileNames Files = writesOf(Step); !Files.empty())
      Found.emplace_back(Index, std::move(Files));
  return Found;
}

std::vector<size_t> findNeeded(const Script &Test, const Writers &All,
                               size_t Step, ArrayRef<SimpleCommand> Commands) {
  std::vector<size_t> Needed;
  if (All.empty())
    return Needed;
  FileNames Wanted = readsOf(Commands);
  for (const auto &[Index, Written] : reverse(All)) {
    if (Index >= Step || !intersect(Written, Wanted))
      continue;
    Needed.push_back(Index);
    for (const std::string &File : Written)
      Wanted.erase(File);
    Wanted.merge(readsOf(Test.Steps[Index].Commands));
  }
  std::reverse(Needed.begin(), Needed.end());
  return Needed;
}

std::string temporary(const Twine &Name) {
  return (TemporaryFolder + "/" + Name).str();
}

/// Replaces each argument or option value for which \p Change gives another.
void rewriteValues(
    SimpleCommand &Command,
    function_ref<std::optional<std::string>(StringRef Value)> Change) {
  for (std::string &Arg : drop_begin(Command.Args)) {
    const StringRef Value =
        Arg.starts_with("-") ? splitOption(Arg).second : StringRef(Arg);
    if (Value.empty())
      continue;
    if (const std::optional<std::string> Changed = Change(Value))
      Arg = Arg.substr(0, Arg.size() - Value.size()) + *Changed;
  }
}

/// Makes llc's main output one that is compared: not /dev/null, nor a name that
/// llc derives from its input's.
void captureOutput(SimpleCommand &Llc, bool ReadsNamedFile) {
  const std::optional<StringRef> Output = Llc.option("o");
  const StringRef Type = Llc.option("filetype").value_or("asm");
  if (Type == "null" ||
      (Output ? staysInRoot(Llc.resolve(*Output)) : !ReadsNamedFile))
    return;
  const bool StopsEarly = Llc.option("run-pass") || Llc.option("passes") ||
                          Llc.option("stop-after") || Llc.option("stop-before");
  const std::string Captured = Output == "/dev/stdout" ? "-"
                               : StopsEarly            ? temporary("output.mir")
                               : Type == "obj"         ? temporary("output.o")
                                                       : temporary("output.s");
  if (!Output) {
    Llc.Args.insert(Llc.Args.end(), {"-o", Captured});
    return;
  }
  const char *Start = Output->data();
  rewriteValues(Llc, [&](StringRef Value) {
    return Value.data() == Start ? std::optional(Captured) : std::nullopt;
  });
}

void addPreparation(LlcCall &Call, const Script &Test, const Writers &All) {
  const Pipeline &Step = Test.Steps[Call.Step];
  const auto Own = ArrayRef(Step.Commands).take_front(Call.Position + 1);
  for (const size_t Index : findNeeded(Test, All, Call.Step, Own))
    Call.Preparation.push_back(Test.Steps[Index]);
  if (Call.Position > 0) {
    Call.StdinFile = temporary("input");
    Pipeline Start{.Line = Step.Line, .Commands = Own.drop_back().vec()};
    std::vector<Redirect> &Redirects = Start.Commands.back().Redirects;
    Redirects.insert(Redirects.begin(),
                     {1, Redirect::Mode::Write, Call.StdinFile});
    Call.Preparation.push_back(std::move(Start));
  }
  Call.Sources = Own.back().Sources;
  for (const Pipeline &Earlier : Call.Preparation)
    for (const SimpleCommand &Command : Earlier.Commands) {
      append_range(Call.Sources, Command.Sources);
      if (Call.Refusal.empty())
        Call.Refusal = whyRefused(Command);
    }
  sort(Call.Sources);
  Call.Sources.erase(unique(Call.Sources), Call.Sources.end());
}

void addCommand(LlcCall &Call, const SimpleCommand &Original) {
  SimpleCommand &Llc = Call.Command = Original;
  for (const Redirect &R : std::exchange(Llc.Redirects, {}))
    if (R.How == Redirect::Mode::Read)
      Call.StdinFile = R.File == NullDevice ? "" : R.File;
  if (!Call.StdinFile.empty())
    Call.InputFiles.push_back(Call.StdinFile);

  FileNames Known(Call.Sources.begin(), Call.Sources.end());
  for (const Pipeline &Earlier : Call.Preparation)
    Known.merge(writesOf(Earlier));
  const std::vector<std::string> Outputs = Original.outputs();
  std::string Module;
  for (const std::string &Arg : drop_begin(Llc.Args)) {
    const bool IsOption = Arg.starts_with("-");
    const std::string File =
        Llc.resolve(IsOption ? splitOption(Arg).second : StringRef(Arg));
    // After `cd`, any word would seem to name a file in a prepared folder.
    const bool LooksLikeFile =
        Llc.Folder.empty() ||
        sys::path::has_extension(sys::path::filename(Arg));
    if (!LooksLikeFile || !touches(Known, File) || is_contained(Outputs, File))
      continue;
    if (!IsOption)
      Module = File;
    Call.InputFiles.insert(
        IsOption ? Call.InputFiles.end() : Call.InputFiles.begin(), File);
  }
  if (!Llc.Folder.empty()) {
    rewriteValues(Llc, [&](StringRef Value) -> std::optional<std::string> {
      std::string File = Original.resolve(Value);
      if (is_contained(Call.InputFiles, File) || is_contained(Outputs, File))
        return File;
      return std::nullopt;
    });
    Llc.Folder.clear();
  }
  // llc knows MIR only by an extension in lower case.
  if (StringRef(Module).ends_with_insensitive(".mir") &&
      !Module.ends_with(".mir") && !Llc.option("x"))
    Llc.Args.emplace_back("-x=mir");
  captureOutput(Llc, !Module.empty());
  Call.OutputFiles = Llc.outputs();
  if (Call.Refusal.empty())
    Call.Refusal = whyRefused(Llc);
  if (!all_of(Call.Sources, staysInRoot) || !staysInRoot(Call.StdinFile))
    Call.Refusal = "an input is outside the suite's folder";
}

void appendIdentity(std::string &Text, const SimpleCommand &Command) {
  for (const auto *Words : {&Command.Args, &Command.Environment})
    Text += utostr(Words->size()) + ':' + join(*Words, StringRef("\0", 1));
  for (const Redirect &R : Command.Redirects)
    Text += '\0' + itostr(R.Stream) + itostr(int(R.How)) + R.File;
  Text += '\0' + Command.Folder + '\0';
}

} // namespace

StringRef LlcCall::triple() const {
  std::vector<const SimpleCommand *> Commands;
  for (const Pipeline &Earlier : Preparation)
    for (const SimpleCommand &Other : Earlier.Commands)
      Commands.push_back(&Other);
  Commands.push_back(&Command);
  for (const SimpleCommand *Other : reverse(Commands))
    for (StringRef Name : {"march", "mtriple"})
      if (const auto Value = Other->option(Name); Value && !Value->empty())
        return *Value;
  return "";
}

std::string LlcCall::identity() const {
  std::string Text = StdinFile + '\0';
  for (const Pipeline &Earlier : Preparation) {
    for (const SimpleCommand &Other : Earlier.Commands)
      appendIdentity(Text, Other);
    Text += '\n';
  }
  appendIdentity(Text, Command);
  return Text;
}

std::vector<LlcCall> findLlcCalls(const Script &Test) {
  Writers All = findWriters(Test);
  const bool TooManyWriters = All.size() > MaxWritingSteps;
  std::vector<LlcCall> Calls;
  unsigned OnLine = 0;
  for (const auto &[Index, Step] : enumerate(Test.Steps))
    for (const auto &[Position, Command] : enumerate(Step.Commands)) {
      if (!Command.isLlc())
        continue;
      const bool SameLine =
          !Calls.empty() && Test.Steps[Calls.back().Step].Line == Step.Line;
      OnLine = SameLine ? OnLine + 1 : 1;
      LlcCall &Call = Calls.emplace_back(LlcCall{
          .Step = Index,
          .Position = Position,
          .Label = utostr(Step.Line) + (SameLine ? "." + utostr(OnLine) : ""),
          .Command = Command});
      if (TooManyWriters || Position > MaxNesting) {
        Call.Refusal = "too many commands depend on each other";
        continue;
      }
      addPreparation(Call, Test, All);
      addCommand(Call, Command);
    }
  return Calls;
}

std::vector<size_t> dependentSteps(const Script &Test, const LlcCall &Call) {
  std::vector<size_t> Dependent;
  FileNames Tainted = writesOf(Test.Steps[Call.Step]);
  for (size_t I = Call.Step + 1; I < Test.Steps.size(); ++I) {
    const Pipeline &Step = Test.Steps[I];
    const size_t Previous = Dependent.empty() ? Call.Step : Dependent.back();
    if ((Step.OnlyAfterFailure && Previous + 1 == I) ||
        intersect(Tainted, readsOf(Step.Commands))) {
      Dependent.push_back(I);
      Tainted.merge(writesOf(Step));
      continue;
    }
    for (const std::string &File : writesOf(Step))
      Tainted.erase(File);
  }
  return Dependent;
}

std::vector<size_t> neededSteps(const Script &Test, size_t Step,
                                ArrayRef<SimpleCommand> Commands) {
  return findNeeded(Test, findWriters(Test), Step, Commands);
}

} // namespace regbench::lit
