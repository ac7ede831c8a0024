// `regbench count`: the instructions of each pass in one llc command.

#include "services/cli/Commands.h"
#include "services/cli/Console.h"
#include "services/cli/Selection.h"
#include "services/render/Words.h"
#include "support/SkipReasons.h"
#include "workers/probe/Probe.h"

#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

#include <fcntl.h>
#include <format>

using namespace llvm;

namespace regbench::cli {

Error countInstructions(const CountOptions &Options) {
  if (availableEnvironments().front().counter() !=
      v1::COUNTER_TRANSLATED_INSTRUCTIONS)
    return inputError("counting instructions needs x86-64");
  const Regex Assignment("^[A-Za-z_][A-Za-z0-9_]*=");
  const auto Program = find_if_not(
      Options.Command, [&](StringRef Word) { return Assignment.match(Word); });
  if (Program == Options.Command.end())
    return inputError("give the llc command after --");
  const auto Compiler = sys::findProgramByName(*Program);
  if (!Compiler)
    return inputError("cannot find " + *Program);
  if (!Options.StdinFile.empty())
    RETURN_IF_ERROR(openFile(Options.StdinFile, O_RDONLY).takeError());

  ASSIGN_OR_RETURN(
      const Execution Run,
      Probe::create({.Compiler = std::filesystem::absolute(*Compiler)})
          ->run({.Args = {Program + 1, Options.Command.end()},
                 .Environment = {Options.Command.begin(), Program},
                 .Folder = std::filesystem::current_path(),
                 .StdinFile = Options.StdinFile},
                {}));
  if (!Run.Result.succeeded())
    return inputError(*Program + " failed:\n" + Run.Result.Stderr);
  if (Run.Rows.empty())
    return inputError("the command cannot be counted: " +
                      describeSkipReason(Run.Uncounted));

  auto Ranked = to_vector(make_pointer_range(Run.Rows));
  std::ranges::stable_sort(Ranked, std::greater(),
                           [](const auto *Row) { return Row->second; });
  std::string Text;
  for (const auto &[Name, Count] : make_pointee_range(Ranked))
    if (simplifyName(Name).contains(simplifyName(Options.Pass)))
      Text += std::format("{:>14}  {}\n", Count, printable(Name));
  if (Text.empty())
    return inputError("no pass named like '" + Options.Pass +
                      "' ran; leave out --pass to list them");
  return writeOutput(Text);
}

} // namespace regbench::cli
