// Compares the code of a case with that of its input without debug information.

#include "support/Bytes.h"
#include "support/Error.h"
#include "workers/agent/checks/Checks.h"
#include "workers/suites/ModuleFacts.h"
#include "workers/triage/Description.h"
#include "workers/triage/LocalLabels.h"
#include "workers/triage/Output.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench {
namespace {

/// The instructions of each function. Empty unless the output is assembly.
using FunctionCode = std::map<std::string, std::string>;

FunctionCode readInstructions(const Outcome &Run) {
  using namespace triage;
  FunctionCode Code;
  const StringRef Text = productOf(Run);
  if (!Run.succeeded() || formatOf(Text) != Format::Assembly)
    return Code;
  const Listing Whole = splitListing(Text, Format::Assembly);
  for (const Part &Each : Whole.Parts) {
    if (Each.Function.empty())
      continue;
    std::vector<Statement> Statements = statementsOf(Whole, Each);
    erase_if(Statements,
             [](const Statement &S) { return S.Is != Role::Instruction; });
    Code[Each.Function.str()] = normalizeLabels(Statements);
  }
  return Code;
}

class DebugVarianceCheck {
public:
  explicit DebugVarianceCheck(const CheckInput &Input)
      : Input(Input), Executor(Input.Executor) {}

  /// False if the input cannot be compiled without its debug information.
  Expected<bool> run(v1::CaseResult &Result) {
    ASSIGN_OR_RETURN(const FunctionCode Head,
                     compile(v1::SIDE_HEAD, Input.Head));
    if (Head.empty())
      return true;
    ASSIGN_OR_RETURN(FunctionCode StrippedHead, compileStripped(v1::SIDE_HEAD));
    if (StrippedHead.empty() || StrippedHead == Head)
      return !StrippedHead.empty();

    ASSIGN_OR_RETURN(FunctionCode Base, compile(v1::SIDE_BASE, *Input.Base));
    ASSIGN_OR_RETURN(FunctionCode StrippedBase, compileStripped(v1::SIDE_BASE));
    if (Base.empty() || StrippedBase.empty())
      return false;
    std::vector<std::string> Functions;
    for (const auto &[Name, Code] : Head)
      if (Code != StrippedHead[Name] && Base.contains(Name) &&
          Base[Name] == StrippedBase[Name])
        Functions.push_back(Name);
    if (Functions.empty())
      return true;

    v1::Diff &Diff = *Result.mutable_diff();
    const std::string Earlier = std::exchange(*Diff.mutable_text(), "");
    for (const std::string &Name : Functions) {
      triage::addTextDiff(Name + " in the head, without and with -g",
                          StrippedHead[Name], Head.at(Name), Diff);
      markFunction(toText(Name), Diff);
    }
    triage::appendText(Earlier, Diff);
    Diff.set_kind(v1::DIFF_KIND_DEBUG_VARIANCE);
    Diff.set_message(toText(
        "the head's code depends on -g in " + Functions[0].substr(0, 200) +
        (Functions.size() > 1
             ? " and " + std::to_string(Functions.size() - 1) + " more"
             : "")));
    return true;
  }

private:
  static void markFunction(const std::string &Name, v1::Diff &Diff) {
    auto &Functions = *Diff.mutable_functions();
    const auto It =
        std::ranges::find(Functions, Name, &v1::FunctionDiff::function);
    v1::FunctionDiff &Function = It == Functions.end() ? *Functions.Add() : *It;
    Function.set_function(Name);
    Function.set_kind(v1::DIFF_KIND_DEBUG_VARIANCE);
  }

  Expected<FunctionCode> runLlc(v1::Side Side) {
    ASSIGN_OR_RETURN(
        const Execution Run,
        Executor.executeCase(
            {.Side = Side, .Native = true, .Limit = relaxLimits(Input.Limit)}));
    return readInstructions(Run.Result);
  }

  /// \p Timed has no output if a stored measurement answered for it.
  Expected<FunctionCode> compile(v1::Side Side, const Outcome &Timed) {
    if (triage::productOf(Timed).empty())
      return runLlc(Side);
    return readInstructions(Timed);
  }

  /// llc drops the debug information of a module that lacks the version flag.
  /// Renaming the flag works in text and in bitcode, on every version of LLVM.
  Expected<FunctionCode> compileStripped(v1::Side Side) {
    ASSIGN_OR_RETURN(const StagedCase *Staged,
                     Executor.stageInput(v1::SIDE_BASE));
    if (Staged->StdinFile.empty() && Staged->InputFiles.empty())
      return FunctionCode();
    const Path Module = Executor.getDirectory() /
                        (Staged->StdinFile.empty() ? Staged->InputFiles.front()
                                                   : Staged->StdinFile);
    ASSIGN_OR_RETURN(const std::string Original, readFile(Module));
    SmallVector<StringRef> Parts;
    StringRef(Original).split(Parts, DebugInfoVersionFlag);
    if (Parts.size() == 1)
      return FunctionCode();
    RETURN_IF_ERROR(
        writeFile(Module, join(Parts, DebugInfoVersionFlag.upper())));
    const scope_exit Restore(
        [&] { consumeError(writeFile(Module, Original)); });
    return runLlc(Side);
  }

  const CheckInput &Input;
  CaseExecutor &Executor;
};

} // namespace

Error checkDebugVariance(const CheckInput &Input, RowNumbers &Numbers,
                         MeasurementStore::Entries &New,
                         v1::CaseResult &Result) {
  const v1::Case &Case = Input.Executor.getCase();
  const Session &S = Input.Executor.getSession();
  if (!Case.has_debug_info() || !S.SidesDiffer || Result.unaffected() ||
      !Input.succeedsOnCommonInput() || Result.varies_on_base() ||
      Result.varies_on_head() ||
      !isMoreSerious(v1::DIFF_KIND_DEBUG_VARIANCE, Result))
    return Error::success();
  const std::string Key = Case.digest() + "/debug-variance";
  if (New.contains(Key) || (S.CheckStore && S.CheckStore->find(Key, Numbers)))
    return Error::success();
  ASSIGN_OR_RETURN(const bool IsConclusive,
                   DebugVarianceCheck(Input).run(Result));
  if (!IsConclusive)
    Result.set_check_fails_on_base(true);
  else if (Result.diff().kind() != v1::DIFF_KIND_DEBUG_VARIANCE)
    New[Key] = {};
  return Error::success();
}

} // namespace regbench
