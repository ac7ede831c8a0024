#include "workers/toolchain/baseline/BuildDirectoryBaseline.h"

#include "support/Error.h"
#include "support/Parallel.h"
#include "workers/toolchain/Builder.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regbench::toolchain {

namespace {

class BuildDirectoryBaseline final : public Baseline {
public:
  BuildDirectoryBaseline(Workspace &Work, Snapshot Files, BuildOutputs &Outputs)
      : Baseline(Work, v1::BASELINE_KIND_BUILD_DIRECTORY, std::move(Files),
                 Outputs.getDirectory().createCMakeCommand(Work.getHost())),
        Outputs(Outputs) {}

  Expected<UnitSet> findObjects(Builder &Build, const std::string &Program,
                                const UnitSet &Units) override {
    RETURN_IF_ERROR(examineProgram(Program));
    RETURN_IF_ERROR(Build.generate(Source, Program, listScopes(Units)));
    const auto Candidates = to_vector(Units);
    const auto &Sources = Source.Programs[Program].Units;
    std::vector<std::string> Digests(Candidates.size());
    RETURN_IF_ERROR(runInParallel(
        std::max<size_t>(Work.jobs(), TransferThreadCount), Candidates.size(),
        [&](size_t Index) -> Error {
          const std::string &Name = Candidates[Index];
          const BuildOutputs::Output *Object = Outputs.findOutput(Name);
          if (Objects.contains(Name) || !Object ||
              !Object->matches(Sources.at(Name).Args, Source.Files))
            return Error::success();
          return Outputs.importObject(Name, Work.cache())
              .moveInto(Digests[Index]);
        }));
    UnitSet Available;
    for (const auto &[Name, Digest] : zip(Candidates, Digests)) {
      if (!Digest.empty())
        Objects[Name] = Digest;
      if (Objects.contains(Name))
        Available.insert(Name);
    }
    return Available;
  }

  Error addObjects(Builder &, const std::string &, const UnitSet &Units,
                   LinkInputs &Inputs) override {
    for (const std::string &Object : Units)
      Inputs.BaselineObjects[Object] = Objects.at(Object);
    return Error::success();
  }

  // Ninja's lists are exact for the objects that are reused. Any other unit is
  // compiled for each side anyway.
  Expected<std::vector<std::string>> findReaders(const Snapshot &Side,
                                                 const std::string &Program,
                                                 const Scope &Within) override {
    RETURN_IF_ERROR(examineProgram(Program));
    DenseMap<const BuildOutputs::Input *, bool> IsChanged;
    const auto Differs = [&](const BuildOutputs::Input *File) {
      const auto [It, IsNew] = IsChanged.try_emplace(File);
      if (IsNew)
        It->second = Source.Files.idOf(File->Name) != Side.idOf(File->Name);
      return It->second;
    };
    std::vector<std::string> Readers;
    for (const std::string &Name :
         listUnits(Source.Programs[Program], {Within}))
      if (const BuildOutputs::Output *Object = Outputs.findOutput(Name);
          !Object || any_of(Object->Inputs, Differs))
        Readers.push_back(Name);
    return Readers;
  }

  Expected<FileIds> findGeneratedFiles(const Tree &Side,
                                       const std::string &Name) override {
    RETURN_IF_ERROR(examineProgram(Llc.str()));
    const BuildOutputs::Output *Run = Outputs.findOutput(Name);
    const auto &Generators = Side.Programs.at(Llc.str()).Generators;
    const auto It = Generators.find(Name);
    if (!Run || It == Generators.end() ||
        !Run->matches(It->second.Args, Side.Files) ||
        findLastSourceChange(It->second.Args.front()) >
            Outputs.getToolTime(Name))
      return FileIds();
    return Outputs.importGeneratedFiles(Name, Work.cache());
  }

private:
  Error examineProgram(const std::string &Program) {
    RETURN_IF_ERROR(Outputs.examineProgram(Llc.str()));
    // The commands of llc include those of TableGen.
    return Program.ends_with("-tblgen") ? Error::success()
                                        : Outputs.examineProgram(Program);
  }

  /// The last change of a source file of the TableGen \p Program in the user's
  /// tree. It is later than any other time if a file is not as in the base.
  BuildOutputs::Timestamp findLastSourceChange(const std::string &Program) {
    const auto [It, IsNew] = LastSourceChanges.try_emplace(Program);
    if (!IsNew)
      return It->second;
    const auto Add = [&](const BuildOutputs::Input *File) {
      if (File && File->Name.starts_with("src/"))
        It->second = File->ContentId == Source.Files.getContentId(File->Name)
                         ? std::max(It->second, File->ChangeTime)
                         : BuildOutputs::Timestamp(
                               std::numeric_limits<time_t>::max(), 0);
    };
    // With LLVM_OPTIMIZED_TABLEGEN, only the source files themselves are known.
    for (const auto &[Name, Compiled] : Source.Programs[Program].Units) {
      Add(Outputs.readInput(
          (Outputs.getDirectory().getSourceRoot() / Compiled.Source.substr(4))
              .native()));
      if (const BuildOutputs::Output *Object = Outputs.findOutput(Name))
        for_each(Object->Inputs, Add);
    }
    return It->second;
  }

  BuildOutputs &Outputs;
  FileIds Objects;
  std::map<std::string, BuildOutputs::Timestamp> LastSourceChanges;
};

} // namespace

std::unique_ptr<Baseline> createBuildDirectoryBaseline(Workspace &Work,
                                                       Snapshot Files,
                                                       BuildOutputs &Outputs) {
  return std::make_unique<BuildDirectoryBaseline>(Work, std::move(Files),
                                                  Outputs);
}

} // namespace regbench::toolchain
