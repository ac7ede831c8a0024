// The `programs` and `execution` suites. A source file of a program is a test
// named like "X86/lua/O2/lua/lvm.c.ll", whose bitcode is made when it is read.

#include "support/Bytes.h"
#include "support/Error.h"
#include "workers/suites/Cases.h"
#include "workers/suites/Suite.h"
#include "workers/suites/programs/Corpus.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace regbench {
namespace {

/// For linking a program and running it on one side.
constexpr unsigned ExecutionMillis = 1000;

struct SelectedVariant : Variant {
  bool IsSample = false;
};

std::string getTestName(const Variant &Build, StringRef Source) {
  return Build.getDirectory() + "/" + Source.str() + ".ll";
}

TestFile createTest(const Variant &Build, StringRef Source) {
  const std::string Script = ("; RUN: llc " + Build.Config->LlcFlags +
                              " -relocation-model=pic < %s.bc\n")
                                 .str();
  return {getTestName(Build, Source), digestOf(Script), Script};
}

/// Stands in for a test's bitcode, so that listing compiles nothing.
struct BitcodePlaceholder : TestFiles {
  TestFile File;

  Expected<std::optional<TestFile>> read(StringRef, StringRef) override {
    return File;
  }
};

class CorpusSuite : public Suite, TestFiles {
public:
  CorpusSuite(const SuiteContext &Context, const v1::SuiteRef &Ref,
              std::shared_ptr<const SuiteFiles> Files)
      : Context(Context), Ref(Ref),
        Programs(Context, Ref.digest(), std::move(Files)) {}

  Error load() { return Programs.load(); }

  Expected<v1::CaseList> list(ArrayRef<std::string> Targets,
                              const FileFilter &Filter) override {
    v1::CaseList List;
    for (const std::string &Name : Targets) {
      const CrossTarget *Target = findCrossTarget(Name);
      if (isExecution() && (!Target || Target->Emulator.empty())) {
        skip(Name, Name, v1::SKIP_REASON_TARGET_NOT_EXECUTABLE, "", List);
        continue;
      }
      if (!Target)
        continue;
      ASSIGN_OR_RETURN(const auto Variants, selectVariants(*Target, Filter));
      for (const SelectedVariant &Build : Variants)
        RETURN_IF_ERROR(handleErrors(
            isExecution() ? addExecution(Build, Filter, List)
                          : addUnits(Build, Filter, *List.mutable_cases()),
            [&](const InputError &E) {
              skip(Build.getDirectory(), Name, v1::SKIP_REASON_MISSING_TOOL,
                   E.message(), List);
            }));
    }
    return List;
  }

  /// list() has marked the sample, which consists of whole programs.
  void chooseSample(v1::CaseList &) const override {}

  TestFiles &files(v1::Side) override { return *this; }

private:
  bool isExecution() const { return Ref.name() == ExecutionSuiteName; }

  void skip(StringRef Name, StringRef Target, v1::SkipReason Reason,
            StringRef Detail, v1::CaseList &List) const {
    v1::SkippedCase &Skipped = *List.add_skipped();
    Skipped.set_name(Ref.name() + "/" + Name.str());
    Skipped.set_suite(Ref.name());
    Skipped.set_target(Target.str());
    Skipped.set_skip_reason(Reason);
    Skipped.set_detail(Detail.str());
    Skipped.set_not_applicable(Reason == v1::SKIP_REASON_TARGET_NOT_EXECUTABLE);
  }

  /// Both suites select the same files.
  static bool matches(const FileFilter &Filter, const Variant &Build,
                      StringRef Source) {
    const std::string Name = getTestName(Build, Source);
    return Filter.matches("programs/" + Name) ||
           Filter.matches((ExecutionSuiteName + "/" + Name).str());
  }

  /// The configs of \p Program on \p Target, and whether each is in the sample.
  std::map<std::string, bool> selectConfigs(const v1::CorpusProgram &Program,
                                            StringRef Target) const {
    std::map<std::string, bool> Configs;
    const auto &Requested = Context.Submission.configs();
    for (const v1::CorpusProgram::Variant &Default : Program.defaults()) {
      const bool AppliesToTarget =
          Default.targets().empty() || is_contained(Default.targets(), Target);
      for (const std::string &Config : Requested)
        Configs[Config] |= AppliesToTarget && Default.sample();
      if (Requested.empty() && AppliesToTarget)
        Configs[Default.config()] = Default.sample();
    }
    return Configs;
  }

  Expected<std::vector<SelectedVariant>>
  selectVariants(const CrossTarget &Target, const FileFilter &Filter) const {
    std::vector<SelectedVariant> Variants;
    for (const v1::CorpusProgram &Program : Programs.getManifest().programs()) {
      if (!is_contained(Program.targets(), Target.Name) ||
          (Program.execute_only() && !isExecution()))
        continue;
      for (const auto &[Name, IsSample] : selectConfigs(Program, Target.Name)) {
        ASSIGN_OR_RETURN(const ProgramConfig *Config, findConfig(Name));
        const SelectedVariant Build{{&Program, &Target, Config}, IsSample};
        if (Config->appliesTo(Target.Name) &&
            any_of(Programs.getSources(Program), [&](StringRef Source) {
              return matches(Filter, Build, Source);
            }))
          Variants.push_back(Build);
      }
    }
    // If a filter removes the sample, the smallest real program replaces it.
    const auto Smallest =
        std::ranges::min_element(Variants, {}, [](const SelectedVariant &V) {
          return std::tuple(V.Program->execute_only(), !V.IsSample,
                            V.Program->estimated_millis());
        });
    if (Smallest != Variants.end())
      Smallest->IsSample = true;
    return Variants;
  }

  static void describe(const SelectedVariant &Build, v1::Case &Case) {
    Case.set_program(Build.Program->name());
    Case.set_config(Build.Config->Name.str());
    Case.set_sample(Build.IsSample);
  }

  /// An InputError names a package that is missing.
  Error addUnits(const SelectedVariant &Build, const FileFilter &Filter,
                 google::protobuf::RepeatedPtrField<v1::Case> &Units) {
    const lit::Features Available(/*Assertions=*/false);
    BitcodePlaceholder Bitcode;
    Bitcode.File.Content =
        "target triple = \"" + Build.Target->Triple.str() + '"';
    const CasePlanner Planner{Ref.name(), "", "", Available, Bitcode};
    const auto &Sources = Programs.getSources(*Build.Program);
    double TotalBytes = 1;
    for (const std::string &Source : Sources)
      TotalBytes += Programs.getContent(Source).size();

    for (const std::string &Source : Sources) {
      if (!matches(Filter, Build, Source))
        continue;
      ASSIGN_OR_RETURN(Bitcode.File.ContentId,
                       Programs.computeBitcodeId(Build, Source));
      ASSIGN_OR_RETURN(const FileCases Planned,
                       Planner.plan(createTest(Build, Source)));
      for (const PlannedCase &Each : Planned.Cases) {
        v1::Case &Case = *Units.Add() = Each.finish();
        describe(Build, Case);
        Case.set_name(Ref.name() + "/" + Case.file());
        Case.set_has_debug_info(Build.Config->HasDebugInfo);
        Case.set_output_only(isExecution());
        Case.set_estimated_millis(
            Case.estimated_millis() +
            Build.Program->estimated_millis() *
                Programs.getContent(Source).size() / TotalBytes /
                (Build.Config->ClangLevel == "-O0" ? 4 : 1));
      }
    }
    return Error::success();
  }

  Error addExecution(const SelectedVariant &Build, const FileFilter &Filter,
                     v1::CaseList &List) {
    const v1::CorpusProgram &Program = *Build.Program;
    if (Program.compile_only() ||
        (!Build.Target->hasLibraries() && !Program.freestanding()))
      return Error::success();
    if (!sys::findProgramByName(Build.Target->Emulator.split(' ').first))
      return inputError("install qemu-user");
    v1::Recipe Recipe;
    v1::Recipe::Executable &Executable = *Recipe.mutable_executable();
    RETURN_IF_ERROR(addUnits(Build, Filter, *Executable.mutable_units()));
    // The selected files cannot show that the others have equal code.
    if (size_t(Executable.units_size()) != Programs.getSources(Program).size())
      return Error::success();
    *Executable.mutable_arguments() = Program.arguments();
    Executable.set_input(Programs.getContent(Program.input()).str());
    Executable.set_freestanding(!Build.Target->hasLibraries());

    if (Program.execute_only() ||
        none_of(Context.Submission.suites(), [&](const v1::SuiteRef &Other) {
          return Other.name() != Ref.name() && Other.digest() == Ref.digest();
        }))
      List.mutable_cases()->MergeFrom(Executable.units());
    v1::Case &Case = *List.add_cases();
    describe(Build, Case);
    Case.set_executes(true);
    Case.set_suite(Ref.name());
    Case.set_target(Build.Target->Name.str());
    Case.set_file(Build.getDirectory());
    Case.set_name(Ref.name() + "/" + Case.file());
    Case.set_estimated_millis(Program.estimated_millis() + ExecutionMillis);
    Case.set_recipe(Recipe.SerializeAsString());
    Case.set_digest(digestOf(Case.recipe()));
    return Error::success();
  }

  Expected<std::optional<TestFile>> read(StringRef Name, StringRef) override {
    SmallVector<StringRef, 4> Parts;
    Name.split(Parts, '/', /*MaxSplit=*/3);
    Parts.resize(4);
    const auto &All = Programs.getManifest().programs();
    const auto Program =
        std::ranges::find(All, Parts[1], &v1::CorpusProgram::name);
    const CrossTarget *Target = findCrossTarget(Parts[0]);
    if (Program == All.end() || !Target)
      return std::nullopt;
    ASSIGN_OR_RETURN(const ProgramConfig *Config, findConfig(Parts[2]));
    const Variant Build{&*Program, Target, Config};
    StringRef Source = Parts[3];
    if (Source.consume_back(".ll"))
      return createTest(Build, Source);
    if (!Source.consume_back(".ll.bc"))
      return std::nullopt;
    ASSIGN_OR_RETURN(std::string Bitcode, Programs.getBitcode(Build, Source));
    return TestFile{Name.str(), digestOf(Bitcode), std::move(Bitcode)};
  }

  const SuiteContext &Context;
  const v1::SuiteRef Ref;
  Corpus Programs;
};

} // namespace

Expected<std::unique_ptr<Suite>>
openCorpusSuite(const SuiteContext &Context, const v1::SuiteRef &Ref,
                std::shared_ptr<const SuiteFiles> Files) {
  auto Opened = std::make_unique<CorpusSuite>(Context, Ref, std::move(Files));
  RETURN_IF_ERROR(Opened->load());
  return Opened;
}

} // namespace regbench
