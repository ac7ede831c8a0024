#include "workers/agent/reduce/TestFile.h"

#include "support/Arguments.h"

#include "llvm/ADT/StringExtras.h"

#include <algorithm>
#include <array>

using namespace llvm;

namespace regbench {

/// The most lines that are checked from the first one that differs.
constexpr size_t MaxCheckedLineCount = 3;

static std::vector<std::string> removeFileArguments(ArrayRef<std::string> Args,
                                                    StringRef Module) {
  std::vector<std::string> Result;
  for (size_t Index = 0; Index < Args.size(); ++Index) {
    const StringRef Arg = Args[Index];
    if (splitOption(Arg).first == "o")
      Index += !Arg.contains('=');
    else if (Arg != "-" && Arg != Module)
      Result.emplace_back(Arg);
  }
  return Result;
}

Expected<StandaloneCase> StandaloneCase::load(CaseExecutor &Executor,
                                              v1::Side Version) {
  ASSIGN_OR_RETURN(const StagedCase *Staged, Executor.stageInput(Version));
  if (Staged->StdinFile.empty() && Staged->InputFiles.empty())
    return inputError(Executor.getCase().name() + " has no input to reduce");
  const std::string File = Staged->StdinFile.empty()
                               ? Staged->InputFiles.front()
                               : Staged->StdinFile;
  StandaloneCase Case{.Environment = Staged->Environment};
  ASSIGN_OR_RETURN(Case.Module, readFile(Executor.getDirectory() / File));
  for (const std::string &Other : Staged->InputFiles)
    if (auto Content =
            Other == File
                ? std::nullopt
                : expectedToOptional(readFile(Executor.getDirectory() / Other)))
      Case.OtherInputs[Other] = std::move(*Content);

  const std::vector<std::string> &Args = Staged->Args;
  const bool NamesMir =
      is_contained(Args, "-x=mir") || is_contained(Args, "--x=mir") ||
      !std::ranges::search(Args, std::array{StringRef("-x"), StringRef("mir")})
           .empty();
  Case.IsMir =
      NamesMir || (Staged->StdinFile.empty() && File.ends_with(".mir"));
  for (const v1::Side Side : BothSides) {
    Case.Args[Side] =
        removeFileArguments(Executor.getArguments(Side, Version), File);
    if (Case.IsMir && !NamesMir)
      Case.Args[Side].emplace_back("-x=mir");
  }
  return Case;
}

std::string removeComments(StringRef Module, bool IsMir) {
  std::string Result;
  for (const StringRef Line : split(Module.rtrim(), '\n'))
    if (!Line.starts_with(IsMir ? "#" : ";") &&
        !(Result.empty() && Line.empty()))
      (Result += Line) += '\n';
  return Result;
}

/// The lines as FileCheck compares them, with each run of blanks as one space.
static std::vector<std::string> splitCanonicalLines(StringRef Text) {
  std::vector<std::string> Lines;
  for (const StringRef Line : split(Text.rtrim(), '\n')) {
    SmallVector<StringRef> Words;
    SplitString(Line, Words);
    // MIR has lines of only blanks, which CHECK-EMPTY does not match.
    Lines.push_back(Words.empty() && !Line.empty() ? " " : join(Words, " "));
  }
  return Lines;
}

std::vector<std::string> createChecks(StringRef Base, StringRef Head) {
  const std::vector<std::string> Lines = splitCanonicalLines(Base),
                                 HeadLines = splitCanonicalLines(Head);
  const auto Mismatch = std::ranges::mismatch(Lines, HeadLines).in1;
  // FileCheck takes a line's first occurrence, and both sides share this one.
  auto First = Mismatch;
  do {
    if (First == Lines.begin() || Mismatch == Lines.end())
      return {};
    --First;
  } while (StringRef(*First).trim().empty() ||
           std::find(Lines.begin(), First, *First) != First);

  std::vector<std::string> Checks;
  const auto End =
      std::ranges::next(Mismatch, MaxCheckedLineCount, Lines.end());
  for (auto Line = First; Line != End; ++Line) {
    const bool HasPattern = Line->contains("{{") || Line->contains("[[");
    if (Line->empty())
      Checks.emplace_back("CHECK-EMPTY:");
    else if (*Line == " ")
      Checks.emplace_back("CHECK-NEXT: {{ }}");
    else
      Checks.push_back(std::string(Line == First ? "CHECK" : "CHECK-NEXT") +
                       (HasPattern ? "{LITERAL}: " : ": ") + *Line);
  }
  return Checks;
}

std::string createTest(const StandaloneCase &Case, StringRef Module,
                       StringRef Goal, bool NeedsAssertions,
                       ArrayRef<std::string> Checks) {
  const std::string Comment = Case.IsMir ? "# " : "; ";
  const auto QuoteForLit = [](ArrayRef<std::string> Args) {
    return join(split(shellQuote(Args), '%'), "%%");
  };
  std::string Test = Comment + "RUN: ";
  if (!Case.OtherInputs.empty())
    Test += "cd %S && ";
  if (!Case.Environment.empty())
    Test += "env " + QuoteForLit(Case.Environment) + " ";
  Test += "llc " + QuoteForLit(Case.Args.Head) + " < %s" +
          (Checks.empty() ? "\n" : " | FileCheck --match-full-lines %s\n");
  if (NeedsAssertions)
    Test += Comment + "REQUIRES: asserts\n";
  Test += Comment + "Reduced for " + Goal.str() + "\n";
  for (const std::string &Check : Checks)
    Test += Comment + Check + "\n";
  return Test + Module.str();
}

} // namespace regbench
