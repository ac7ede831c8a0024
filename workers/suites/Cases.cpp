#include "workers/suites/Cases.h"

#include "support/Arguments.h"
#include "support/Bytes.h"
#include "support/Error.h"
#include "support/Targets.h"
#include "workers/suites/ModuleFacts.h"
#include "workers/suites/lit/LlcCall.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"

#include <map>

using namespace llvm;

namespace regbench {
namespace {

struct SourceFacts {
  std::string ContentId;
  ModuleFacts Module;
};

/// Nothing for a file that is missing.
using Sources = std::map<std::string, std::optional<SourceFacts>>;

StringRef hostTarget() {
  static const StringRef Host = targetOfTriple(sys::getDefaultTargetTriple());
  return Host;
}

/// The file of the suite that llc's module is, or is made from.
const ModuleFacts &moduleOf(const lit::LlcCall &Call, const Sources &Known,
                            const std::string &Test) {
  for (const auto *Names : {&Call.InputFiles, &Call.Sources}) {
    const auto Found =
        Names->empty() ? Known.end() : Known.find(Names->front());
    if (Found != Known.end() && Found->second)
      return Found->second->Module;
    if (is_contained(Call.Sources, Test))
      break;
  }
  return Known.at(Test)->Module;
}

bool usesLlvm(ArrayRef<lit::Pipeline> Steps) {
  return any_of(Steps, [](const lit::Pipeline &Step) {
    return any_of(Step.Commands, [](const lit::SimpleCommand &Command) {
      return lit::isLlvmTool(Command.program());
    });
  });
}

Expected<Sources> readSources(TestFiles &Files, const TestFile &Test,
                              ArrayRef<lit::LlcCall> Calls) {
  Sources Known = {{Test.Name, {{Test.ContentId, examine(Test.Content)}}}};
  for (const lit::LlcCall &Call : Calls)
    for (const std::string &Name : Call.Sources) {
      if (!Known.try_emplace(Name).second || !lit::staysInRoot(Name))
        continue;
      ASSIGN_OR_RETURN(const std::optional<TestFile> File, Files.read(Name));
      if (File)
        Known[Name] = {File->ContentId, examine(File->Content)};
    }
  return Known;
}

std::string getLevel(const lit::SimpleCommand &Llc) {
  for (const char *Level : {"O0", "O1", "O3"})
    if (Llc.option(Level) || Llc.option("O") == Level + 1)
      return Level;
  return "O2";
}

std::string nameOf(const CasePlanner &Planner, StringRef File,
                   StringRef Label) {
  return toText(Planner.NamePrefix + File.str() + (Label.empty() ? "" : ":") +
                Label.str());
}

} // namespace

lit::Features featuresOf(const v1::ToolchainInfo &Toolchain) {
  return lit::Features(
      Toolchain.has_assertions_baseline() ||
          (Toolchain.base().assertions() && Toolchain.head().assertions()),
      to_vector(Toolchain.baseline().disabled_features()));
}

v1::Case PlannedCase::finish() const {
  v1::Case Finished = Case;
  Finished.set_recipe(Recipe.SerializeAsString());
  return Finished;
}

void FileCases::appendTo(v1::CaseList &List) const {
  for (const PlannedCase &Planned : Cases)
    *List.add_cases() = Planned.finish();
  List.mutable_skipped()->Add(Skipped.begin(), Skipped.end());
}

v1::SkippedCase CasePlanner::skipped(StringRef File, StringRef Label,
                                     v1::SkipReason Reason,
                                     StringRef Detail) const {
  v1::SkippedCase Skipped;
  Skipped.set_name(nameOf(*this, File, Label));
  Skipped.set_suite(Suite);
  Skipped.set_target(UsualTarget);
  Skipped.set_skip_reason(Reason);
  Skipped.set_detail(toText(Detail));
  Skipped.set_not_applicable(Reason == v1::SKIP_REASON_UNSUPPORTED_TEST ||
                             Reason == v1::SKIP_REASON_NO_LLC_COMMAND);
  return Skipped;
}

Expected<FileCases> CasePlanner::plan(const TestFile &Test,
                                      StringRef DefaultScript) const {
  const bool HasOwnScript = DefaultScript.empty() && !isBitcode(Test.Content);
  const lit::Script Script = lit::parseScript(
      Test.Name, HasOwnScript ? Test.Content : DefaultScript, Available);
  const std::vector<lit::LlcCall> Calls = lit::findLlcCalls(Script);
  FileCases Result;
  for (const lit::BadLine &Bad : Script.BadLines)
    Result.Skipped.push_back(skipped(Test.Name, utostr(Bad.Line),
                                     v1::SKIP_REASON_INVALID_DIRECTIVE,
                                     Bad.Problem));
  ASSIGN_OR_RETURN(const Sources Known, readSources(Files, Test, Calls));
  for (const std::string &Name : make_first_range(Known))
    if (Name != Test.Name)
      Result.OtherFiles.push_back(Name);

  for (const auto &[Index, Call] : enumerate(Calls)) {
    const ModuleFacts &Module = moduleOf(Call, Known, Test.Name);
    const StringRef Triple =
        Call.triple().empty() ? Module.Triple : Call.triple();
    StringRef Target = Triple.empty() ? hostTarget() : targetOfTriple(Triple);
    if (Target.empty())
      Target = UsualTarget;
    const auto Skip = [&](v1::SkipReason Reason, StringRef Detail) {
      Result.Skipped.push_back(skipped(Test.Name, Call.Label, Reason, Detail));
      Result.Skipped.back().set_target(Target.str());
    };
    const auto Missing = find_if(
        Call.Sources, [&](const std::string &Name) { return !Known.at(Name); });
    if (!Script.RuledOutBy.empty()) {
      Skip(v1::SKIP_REASON_UNSUPPORTED_TEST, Script.RuledOutBy);
    } else if (Target.empty()) {
      Skip(v1::SKIP_REASON_OTHER_TARGET, Triple);
      Result.Skipped.back().set_not_applicable(true);
    } else if (!Call.Refusal.empty()) {
      Skip(v1::SKIP_REASON_FORBIDDEN_COMMAND, Call.Refusal);
    } else if (Missing != Call.Sources.end()) {
      Skip(v1::SKIP_REASON_MISSING_INPUT, *Missing);
    } else if (Module.BitcodeVersion > MaxBitcodeVersion) {
      Skip(v1::SKIP_REASON_NEWER_BITCODE,
           "LLVM " + utostr(Module.BitcodeVersion) +
               " wrote it; import it again with a --clang of version " +
               utostr(MaxBitcodeVersion) + " or earlier");
    } else {
      PlannedCase &Planned = Result.Cases.emplace_back();
      Planned.Identity = Call.identity();
      std::vector<std::string> Parts = {Planned.Identity};
      for (const std::string &Name : Call.Sources)
        Parts.push_back(Known.at(Name)->ContentId);

      v1::Case &Case = Planned.Case;
      Case.set_name(nameOf(*this, Test.Name,
                           HasOwnScript ? StringRef(Call.Label) : Target));
      Case.set_suite(Suite);
      Case.set_target(Target.str());
      Case.set_file(toText(Test.Name));
      Case.set_digest(digestOfParts(Parts));
      Case.set_estimated_millis(estimateMillis(Module, Target, Call.Command));
      Case.set_has_debug_info(Module.HasDebugInfo);
      Planned.Config =
          getLevel(Call.Command) + (Module.HasDebugInfo ? "-g" : "");
      Case.set_expects_failure(Script.ExpectedToFail ||
                               Call.Command.Expected !=
                                   lit::Expectation::Success);
      Planned.Recipe.mutable_base()->set_content_id(Test.ContentId);
      Planned.Recipe.mutable_base()->set_call(Index);
      Planned.Recipe.set_default_script(DefaultScript.str());
      for (const auto &[Position, Arg] : enumerate(Call.Command.Args)) {
        auto [Option, Passes] = splitOption(Arg);
        if (!is_contained({"passes", "run-pass", "start-after", "start-before",
                           "stop-after", "stop-before"},
                          Option))
          continue;
        if (Passes.empty() && Position + 1 < Call.Command.Args.size())
          Passes = Call.Command.Args[Position + 1];
        for (const StringRef Pass : split(Passes, ','))
          Planned.Recipe.add_passes(toText(Pass));
      }

      Planned.Recipe.set_input_from_llvm(usesLlvm(Call.Preparation));
    }
  }
  return Result;
}

} // namespace regbench
