#include "workers/toolchain/Builder.h"

#include "support/Error.h"
#include "workers/toolchain/Preamble.h"
#include "workers/toolchain/PrecompiledHeaders.h"
#include "workers/toolchain/plan/Dependencies.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regbench::toolchain {

Expected<Action> Builder::obtainTableGen(Tree &Side,
                                         const std::string &Program) {
  if (const auto It = Side.Tools.find(Program); It != Side.Tools.end())
    return It->second;
  ASSIGN_OR_RETURN(const bool IsAffected, affectsTableGen(Side, Program));
  if (const std::optional<Path> Linked = Reused.findTableGen();
      Linked && !IsAffected)
    return Action{{*Linked}};
  if (!IsAffected && &Side != &Reference)
    return obtainTableGen(Reference, Program);
  ASSIGN_OR_RETURN(
      const LinkInputs Inputs,
      compile(Side, Program, {""}, Side.AffectedToolUnits[Program]));
  const Linker Link(Work.getOptions().Folder, Work.shareHost());
  ASSIGN_OR_RETURN(const Path Built, Link.linkTool(Inputs, Stop));
  return Side.Tools[Program] = {{Built}, Link.digestOf(Inputs, {})};
}

Expected<Action> Builder::createGeneratorAction(Tree &Side,
                                                const std::string &Output,
                                                const Generator &Step) {
  ASSIGN_OR_RETURN(Action Run, obtainTableGen(Side, Step.Args.front()));
  append_range(Run.Args, drop_begin(Step.Args));
  append_values(Run.Args, "-d", Action::DepFile.str(), "-o",
                (Action::Out + "/" + sys::path::filename(Output)).str());
  Run.Step = Output;
  return Run;
}

Error Builder::generate(Tree &Side, const std::string &Program,
                        const Scopes &Requested) {
  std::vector<Action> Actions;
  for (const auto &[Output, Step] : Side.Programs[Program].Generators) {
    if (const Scope Owner = scopeOf(Output);
        (!Owner.empty() && !Requested.contains(Owner)) ||
        Side.Files.Generated.contains(Output))
      continue;
    ASSIGN_OR_RETURN(const bool IsAffected,
                     affectsTableGen(Side, Step.Args.front()));
    if (!IsAffected) {
      ASSIGN_OR_RETURN(FileIds Existing,
                       Reused.findGeneratedFiles(Side, Output));
      Side.Files.Generated.merge(Existing);
    }
    if (!Side.Files.Generated.contains(Output)) {
      ASSIGN_OR_RETURN(Actions.emplace_back(),
                       createGeneratorAction(Side, Output, Step));
    }
  }
  ASSIGN_OR_RETURN(const auto Results,
                   Work.perform(Side.Files, Actions, "Running TableGen for"));
  for (const auto &[Run, Outputs] : zip(Actions, Results))
    for (const auto &[Name, Digest] : Outputs)
      Side.Files.Generated[Path(Run.Step).parent_path() / Name] = Digest;
  return Error::success();
}

void Builder::configurePrecompiledHeaders(std::set<std::string> EditedFiles,
                                          bool UsesCommonHeaders) {
  // A preamble takes about 50 MB for each side and set of flags, and far more
  // with GCC.
  constexpr ptrdiff_t MaxPreambleCount = 8;
  UsesPreambles =
      !Work.getHost().IsGcc && count_if(EditedFiles, [](StringRef File) {
                                 return File.ends_with(".cpp");
                               }) <= MaxPreambleCount;
  this->EditedFiles = std::move(EditedFiles);
  this->UsesCommonHeaders = UsesCommonHeaders;
}

std::vector<Action> Builder::createCompileActions(const Tree &Side,
                                                  const std::string &Program,
                                                  const UnitSet &Units) const {
  std::vector<Action> Actions;
  for (const auto &[Object, Source] : Side.Programs.at(Program).Units) {
    if (!Units.contains(Object))
      continue;
    Action &Compile =
        Actions.emplace_back(compilerAction(Object, Source, {"-c"}, "unit.o"));
    const bool IsEdited =
        &Side != &Reference && EditedFiles.contains(Source.Source);
    if (IsEdited && UsesPreambles && Source.Source.ends_with(".cpp"))
      Compile.PrecompiledHeader = PreambleHeader;
    // A program's own units are few, and the package has none of them, so all
    // builds share their plain compilation.
    else if ((!Source.Archive.empty() || Program.ends_with("-tblgen")) &&
             (&Side == &Reference || (UsesCommonHeaders && !IsEdited)))
      Compile.PrecompiledHeader = selectPrecompiledHeader(Source.Source);
  }
  return Actions;
}

Expected<FileIds> Builder::compileUnits(Tree &Side, const std::string &Program,
                                        const UnitSet &Units) {
  RETURN_IF_ERROR(generate(Side, Program, listScopes(Units)));
  const std::vector<Action> Actions =
      createCompileActions(Side, Program, Units);
  ASSIGN_OR_RETURN(const auto Outputs,
                   Work.perform(Side.Files, Actions,
                                Program == Llc
                                    ? "Compiling"
                                    : "Compiling " + Program + " of"));
  FileIds Objects;
  for (const auto &[Compile, Output] : zip(Actions, Outputs))
    Objects[Compile.Step] = Output.begin()->second;
  return Objects;
}

Error Builder::loadOfferedResults() {
  const v1::BaselineInfo &Local = Reused.getInfo();
  for (const v1::BaselineInfo &Remote :
       Work.getOptions().Preparation.baselines())
    if (Remote.kind() == Local.kind() &&
        Remote.assertions() == Local.assertions())
      RETURN_IF_ERROR(Work.getRemoteResults().load(Remote.results_digest()));
  return Error::success();
}

Expected<FileIds> Builder::compileBaselineUnits(const std::string &Program,
                                                const UnitSet &Units) {
  RETURN_IF_ERROR(loadOfferedResults());
  return compileUnits(Reference, Program, Units);
}

Expected<UnitSet> Builder::listOverlayUnits(Tree &Side,
                                            const std::string &Program,
                                            const Scopes &Linked,
                                            const UnitSet &Units) {
  UnitSet Overlay = listUnits(Side.Programs[Program], Linked);
  ASSIGN_OR_RETURN(
      const UnitSet Supplied,
      Reused.findObjects(*this, Program, set_difference(Overlay, Units)));
  set_subtract(Overlay, Supplied);
  return Overlay;
}

Expected<LinkInputs> Builder::compile(Tree &Side, const std::string &Program,
                                      const Scopes &Linked,
                                      const UnitSet &Units) {
  ASSIGN_OR_RETURN(const UnitSet Overlay,
                   listOverlayUnits(Side, Program, Linked, Units));
  LinkInputs Inputs{.Owner = Side.Files.Name,
                    .Side = Side.Files.Side,
                    .SystemLibraries = Side.Programs[Program].SystemLibraries};
  // An error in the overlay is reported before a baseline takes an hour to
  // build.
  if (!Overlay.empty()) {
    ASSIGN_OR_RETURN(Inputs.Objects, compileUnits(Side, Program, Overlay));
  }
  RETURN_IF_ERROR(Reused.addObjects(
      *this, Program,
      set_difference(listUnits(Side.Programs[Program], Linked), Overlay),
      Inputs));
  return Inputs;
}

std::map<std::string, std::vector<std::string>>
Builder::listIncludes(const Tree &Side, const UnitSet &Units) const {
  std::map<std::string, std::vector<std::string>> Includes;
  for (const Action &Compile : createCompileActions(Side, Llc.str(), Units))
    Includes[Compile.Step] = Work.findInputs(Side.Files, Compile);
  return Includes;
}

size_t Builder::countNewUnits(const Tree &Side, const UnitSet &Units) const {
  return count_if(
      createCompileActions(Side, Llc.str(), Units),
      [&](const Action &Compile) { return !Work.hasEverRun(Compile); });
}

Expected<size_t> Builder::countUncachedUnits(Tree &Side, const UnitSet &Units) {
  RETURN_IF_ERROR(generate(Side, Llc.str(), listScopes(Units)));
  return count_if(createCompileActions(Side, Llc.str(), Units),
                  [&](const Action &Compile) {
                    return !Work.isCached(Side.Files, Compile);
                  });
}

Error Builder::checkEditedHeaders(const Tree &Side, const UnitSet &Units) {
  std::set<std::string> Unchecked = EditedFiles;
  std::erase_if(Unchecked,
                [](StringRef File) { return File.ends_with(".cpp"); });
  if (!UsesCommonHeaders || Unchecked.empty())
    return Error::success();
  // The reader with the fewest inputs is the fastest to parse, and the least
  // likely to supply an #include that a header lacks.
  std::vector<std::pair<std::vector<std::string>, Action>> Readers;
  for (const Action &Compile : createCompileActions(Side, Llc.str(), Units))
    Readers.emplace_back(Work.findInputs(Side.Files, Compile), Compile);
  std::ranges::stable_sort(
      Readers, {}, [](const auto &Reader) { return Reader.first.size(); });
  std::vector<Action> Checks;
  for (auto &[Inputs, Compile] : Readers) {
    size_t HeaderCount = 0;
    for (const std::string &Input : Inputs)
      HeaderCount += Unchecked.erase(Input);
    if (!HeaderCount || is_contained({StringRef(), StringRef(PreambleHeader)},
                                     Compile.PrecompiledHeader))
      continue;
    Compile.PrecompiledHeader = "";
    Compile.Args.emplace_back("-O0");
    Checks.push_back(std::move(Compile));
  }
  return Work.perform(Side.Files, Checks, "Checking the headers of")
      .takeError();
}

Error Builder::repeatStep(Tree &Side, const std::string &Step) {
  for (const auto &[Program, Steps] : Side.Programs) {
    if (const auto It = Steps.Generators.find(Step);
        It != Steps.Generators.end()) {
      ASSIGN_OR_RETURN(const Action Run,
                       createGeneratorAction(Side, Step, It->second));
      return Work.repeatAction(Side.Files, Run);
    }
    if (const auto It = Steps.Units.find(Step); It != Steps.Units.end()) {
      RETURN_IF_ERROR(generate(Side, Program, {scopeOf(Step)}));
      return Work.repeatAction(
          Side.Files, compilerAction(Step, It->second, {"-c"}, "unit.o"));
    }
  }
  return Error::success();
}

Expected<std::string> Builder::compileText(Tree &Side, StringRef Text) {
  RETURN_IF_ERROR(generate(Side, Llc.str(), {}));
  const auto Units = make_second_range(Side.Programs[Llc.str()].Units);
  Unit What = *find_if(Units, [](const Unit &U) { return U.Archive.empty(); });
  ASSIGN_OR_RETURN(const std::string Digest,
                   Work.cache().addBlob(Tier::Shared, Text));
  What.Source = "build/" + Digest + ".cpp";
  Snapshot Files = Side.Files;
  Files.Generated[What.Source] = Digest;
  ASSIGN_OR_RETURN(const auto Outputs,
                   Work.perform(Files,
                                {compilerAction("", What, {"-c"}, "unit.o")},
                                "Compiling"));
  return Outputs.front().begin()->second;
}

Expected<std::string> Builder::compileAbsentTargets(Tree &Side) {
  constexpr StringLiteral AbsentTargets =
#include "workers/toolchain/link/AbsentTargets.def.inc"
      ;
  return compileText(Side, AbsentTargets);
}

} // namespace regbench::toolchain
