#include "workers/toolchain/plan/Commands.h"

#include "support/Arguments.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regbench::toolchain {

namespace {

using Words = ArrayRef<StringRef>;

/// The word after \p Flag.
std::string valueOf(Words Command, StringRef Flag) {
  const auto *Found = find(Command, Flag);
  return Command.end() - Found > 1 ? Found[1].str() : "";
}

/// \p Command without \p Flags, and without \p Options and their values.
std::vector<std::string> without(Words Command, Words Flags, Words Options) {
  std::vector<std::string> Rest;
  for (size_t I = 0; I < Command.size(); ++I)
    if (is_contained(Options, Command[I]))
      ++I;
    else if (!is_contained(Flags, Command[I]))
      Rest.push_back(Command[I].str());
  return Rest;
}

bool isSystemLibrary(StringRef Word) {
  return Word.starts_with("-l") ||
         (Word.starts_with("/") &&
          (Word.contains(".so") || Word.ends_with(".a")));
}

} // namespace

std::string normalizeCommands(StringRef Commands,
                              const PathReplacements &Replacements) {
  std::string Result;
  for (const StringRef Line : split(Commands, '\n')) {
    for (std::string Word : splitCommandLine(Line)) {
      for (const auto &[Directory, Replacement] : Replacements)
        if (Word.contains(Directory))
          Word = join(split(Word, Directory), Replacement);
      Result += Word + "\t";
    }
    Result += "\n";
  }
  return Result;
}

CommandGraph CommandGraph::parse(StringRef Text) {
  CommandGraph Graph;
  for (const auto &[Index, Line] : enumerate(to_vector(split(Text, '\n')))) {
    std::string Directory = "build";
    for (const StringRef Part : split(Line, "\t&&\t")) {
      SmallVector<StringRef> Command;
      Part.split(Command, '\t', -1, /*KeepEmpty=*/false);
      if (Command.size() < 2)
        continue;
      const StringRef Tool = sys::path::filename(Command[0]);
      const std::string Output = valueOf(Command, "-o");
      if (Tool == "cd") {
        Directory = Command[1];
      } else if (Tool.ends_with("-tblgen")) {
        Command[0] = Tool;
        Graph.Generators[Directory + "/" + Output] = {
            without(Command, {"--write-if-changed"}, {"-o", "-d"})};
        Graph.LineIndexes[Directory + "/" + Output] = Index;
      } else if (is_contained(Command, "-c")) {
        Graph.Units[Output] = {valueOf(Command, "-c"),
                               without(Command, {"-MD", "-fdiagnostics-color"},
                                       {"-o", "-c", "-MT", "-MF"})};
        Graph.LineIndexes[Output] = Index;
      } else if (Command.size() > 3 && Command[1].contains("qc")) {
        Graph.Links[Command[2].str()].assign(Command.begin() + 3,
                                             Command.end());
      } else if (Command.size() == 5 && Command[2] == "create_symlink") {
        Graph.ProgramAliases[sys::path::filename(Command[4]).str()] =
            sys::path::filename(Command[3]);
      } else if (!Output.empty()) {
        Graph.Links[Output] = without(Command, {}, {"-o"});
      }
    }
  }
  return Graph;
}

ProgramPlan CommandGraph::getProgram(StringRef Program) const {
  if (const auto It = ProgramAliases.find(Program.str());
      It != ProgramAliases.end())
    Program = It->second;
  ProgramPlan Result{.Generators = Generators};
  std::vector<std::string> Outputs = {"bin/" + Program.str()};
  for (size_t Index = 0; Index < Outputs.size(); ++Index) {
    const auto Link = Links.find(Outputs[Index]);
    if (Link == Links.end())
      continue;
    for (const std::string &Word : Link->second) {
      if (const auto It = Units.find(Word); It != Units.end()) {
        Unit &Added = Result.Units[Word] = It->second;
        Added.Archive = Index ? sys::path::filename(Link->first) : "";
      } else if (Word.ends_with(".o")) {
        Result.Units[Word] = {};
      } else if (Links.contains(Word) && !is_contained(Outputs, Word)) {
        Outputs.push_back(Word);
      } else if (isSystemLibrary(Word) &&
                 !is_contained(Result.SystemLibraries, Word)) {
        Result.SystemLibraries.push_back(Word);
      }
    }
  }
  return Result;
}

} // namespace regbench::toolchain
