// The part of Builder that finds the units that a revision affects.

#include "support/Error.h"
#include "workers/toolchain/Builder.h"
#include "workers/toolchain/plan/Dependencies.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace regbench::toolchain {

/// If this many evenly spaced readers of the changes are all affected, the
/// others are compiled without being preprocessed first.
constexpr size_t SampledReaderCount = 8;

Expected<bool> Builder::affectsTableGen(Tree &Side,
                                        const std::string &Program) {
  if (!Side.Programs.contains(Program))
    return inputError(Side.Files.Name + " needs " + Program +
                      ", which regbench cannot build; build both sides " +
                      "yourself and use --base-llc and --head-llc");
  if (!Side.AffectedToolUnits.contains(Program)) {
    ASSIGN_OR_RETURN(Side.AffectedToolUnits[Program],
                     findAffectedUnits(Side, Program, {""}));
  }
  // Debian patches lib/Support, so most trees differ from the package there.
  return any_of(Side.AffectedToolUnits[Program], [&](StringRef Object) {
    return !Reused.findTableGen() || !Object.starts_with("lib/Support/");
  });
}

/// Units that were added, removed or edited, or are compiled in another way.
UnitSet Builder::findEditedUnits(const Tree &Side, const std::string &Program,
                                 const Scopes &Linked) const {
  const auto &SideUnits = Side.Programs.at(Program).Units;
  const auto &BaselineUnits = Reference.Programs.at(Program).Units;
  UnitSet Edited;
  for (const auto &[Object, Source] :
       concat<const std::pair<const std::string, Unit>>(SideUnits,
                                                        BaselineUnits))
    if (Linked.contains(scopeOf(Object)) &&
        (!SideUnits.contains(Object) || !BaselineUnits.contains(Object) ||
         SideUnits.at(Object) != BaselineUnits.at(Object) ||
         Side.Files.idOf(Source.Source) != Reference.Files.idOf(Source.Source)))
      Edited.insert(Object);
  return Edited;
}

/// The scopes whose units might include something that has changed. This spares
/// the others their TableGen runs, and rests on two facts about LLVM: no file
/// includes a .cpp file, and only a target's own units include its files.
Expected<Scopes> Builder::findSuspectScopes(Tree &Side,
                                            const std::string &Program,
                                            const Scopes &Linked) {
  // Shared headers are also generated from targets' .td files.
  RETURN_IF_ERROR(generate(Reference, Program, {}));
  RETURN_IF_ERROR(generate(Side, Program, {}));

  Scopes Suspects;
  for (const std::string &File :
       differingFiles(Side.Files.Sources, Reference.Files.Sources))
    if (isOnIncludePath(File) && !File.ends_with(".cpp") &&
        !File.ends_with("/CMakeLists.txt"))
      Suspects.insert(scopeOf(File));
  for (const auto &[File, Digest] : Side.Files.Generated)
    if (Side.Files.idOf(File) != Reference.Files.idOf(File))
      Suspects.insert(scopeOf(File));
  const auto &BaselineSteps = Reference.Programs[Program].Generators;
  for (const auto &[Output, Step] : Side.Programs[Program].Generators) {
    const Scope Owner = scopeOf(Output);
    if (Owner.empty() || !Linked.contains(Owner))
      continue;
    ASSIGN_OR_RETURN(const bool IsAffected,
                     affectsTableGen(Side, Step.Args.front()));
    if (IsAffected || !BaselineSteps.contains(Output) ||
        BaselineSteps.at(Output) != Step)
      Suspects.insert(Owner);
  }

  if (Suspects.contains(""))
    return Linked;
  set_intersect(Suspects, Linked);
  return Suspects;
}

Expected<bool> Builder::isTargetUnaffected(Tree &Side, const Scope &Target) {
  if (!findEditedUnits(Side, Llc.str(), {Target}).empty())
    return false;
  ASSIGN_OR_RETURN(const Scopes Suspects,
                   findSuspectScopes(Side, Llc.str(), {Target}));
  return Suspects.empty();
}

/// Those of \p Units whose preprocessed text on \p Side is not the baseline's.
Expected<UnitSet> Builder::comparePreprocessed(const Tree &Side,
                                               const std::string &Program,
                                               ArrayRef<std::string> Units) {
  std::vector<Action> Actions;
  for (const std::string &Object : Units)
    Actions.push_back(
        compilerAction(Object, Reference.Programs[Program].Units.at(Object),
                       {"-E", "-P"}, Action::DigestOnly));
  ASSIGN_OR_RETURN(const auto After,
                   Work.perform(Side.Files, Actions, "Preprocessing"));
  ASSIGN_OR_RETURN(const auto Before,
                   Work.perform(Reference.Files, Actions, "Preprocessing"));
  UnitSet Different;
  for (const auto &[Object, Old, New] : zip(Units, Before, After))
    if (Old != New)
      Different.insert(Object);
  return Different;
}

Expected<UnitSet> Builder::findAffectedUnits(Tree &Side,
                                             const std::string &Program,
                                             const Scopes &Linked) {
  if (Side.Files.Sources == Reference.Files.Sources)
    return UnitSet();
  UnitSet Affected = findEditedUnits(Side, Program, Linked);
  ASSIGN_OR_RETURN(const Scopes Suspects,
                   findSuspectScopes(Side, Program, Linked));
  RETURN_IF_ERROR(generate(Reference, Program, Suspects));
  RETURN_IF_ERROR(generate(Side, Program, Suspects));
  std::vector<std::string> Readers;
  for (const Scope &Suspect : Suspects) {
    ASSIGN_OR_RETURN(const auto Objects,
                     Reused.findReaders(Side.Files, Program, Suspect));
    copy_if(
        Objects, std::back_inserter(Readers),
        [&](const std::string &Object) { return !Affected.contains(Object); });
  }

  // A unit that reads a changed file is still unaffected if it preprocesses to
  // the same text, as most do after a change to a comment or a .td file.
  if (Readers.size() > 4 * SampledReaderCount) {
    std::vector<std::string> Sample;
    for (size_t Index = 0; Index < SampledReaderCount; ++Index)
      Sample.push_back(
          Readers[(2 * Index + 1) * Readers.size() / (2 * SampledReaderCount)]);
    ASSIGN_OR_RETURN(const UnitSet Different,
                     comparePreprocessed(Side, Program, Sample));
    if (Different.size() == Sample.size()) {
      Affected.insert_range(Readers);
      return Affected;
    }
  }
  ASSIGN_OR_RETURN(UnitSet Different,
                   comparePreprocessed(Side, Program, Readers));
  Affected.merge(Different);
  return Affected;
}

Expected<UnitSet> Builder::findReaders(Tree &Side, const Scopes &Linked,
                                       const std::set<std::string> &Headers) {
  ASSIGN_OR_RETURN(const Scopes Suspects,
                   findSuspectScopes(Side, Llc.str(), Linked));
  RETURN_IF_ERROR(generate(Reference, Llc.str(), Suspects));
  Snapshot Edited = Reference.Files;
  for (const std::string &Header : Headers)
    Edited.Sources.erase(Header);
  UnitSet Readers;
  for (const Scope &Suspect : Suspects) {
    ASSIGN_OR_RETURN(const auto Objects,
                     Reused.findReaders(Edited, Llc.str(), Suspect));
    Readers.insert_range(Objects);
  }
  return Readers;
}

} // namespace regbench::toolchain
