// Obtains register tables and looks live-ins up in them.

#include "workers/triage/RegisterTable.h"

#include "support/Error.h"
#include "support/Process.h"
#include "support/Targets.h"
#include "workers/toolchain/Compiler.h"
#include "workers/triage/LinkedTargets.h"
#include "workers/triage/RegisterDump.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench::triage {
namespace {

std::vector<std::string> triplesOf(StringRef Target) {
  if (Target == "AMDGPU")
    return {"amdgcn", "r600"};
  const std::optional<std::string> Known =
      expectedToOptional(canonicalTarget(Target));
  if (!Known)
    return {};
  return {typicalTriple(*Known).str()};
}

std::string keyOf(StringRef Name) { return Name.ltrim('$').lower(); }

} // namespace

RegisterTable RegisterTable::parse(StringRef Dump) {
  RegisterTable Table;
  std::vector<SmallVector<std::string, 2>> Twins;
  const std::string Lower = Dump.lower();
  for (StringRef Line : split(Lower, '\n')) {
    const auto [Name, Fields] = Line.split(' ');
    if (Fields.empty())
      continue;
    const auto [Entry, IsNew] = Table.Registers.try_emplace(Name);
    if (!IsNew)
      continue;
    SmallVector<std::string, 2> Group = {("$" + Name).str()};
    for (StringRef Field : split(Fields, ' ')) {
      if (Field.consume_front("=")) {
        Group.push_back(("$" + Field).str());
        continue;
      }
      const auto [Roots, Mask] = Field.split(':');
      uint64_t Lanes = 0;
      // A unit with no lanes of its own belongs to all of them.
      if (Mask.getAsInteger(10, Lanes) || Lanes == 0)
        Lanes = ~uint64_t(0);
      Entry->second.UnitsAndLanes.emplace_back(
          Table.UnitNames.insert(Roots).first->first(), Lanes);
    }
    if (Group.size() > 1)
      Twins.push_back(std::move(Group));
  }
  // The narrowest register's group is the whole one.
  for (const auto &Group : Twins) {
    const std::string Ambiguity = join(Group, " or ");
    for (const std::string &Member : Group) {
      const auto Found = Table.Registers.find(keyOf(Member));
      if (Found != Table.Registers.end() &&
          Found->second.Ambiguity.size() < Ambiguity.size())
        Found->second.Ambiguity = Ambiguity;
    }
  }
  return Table;
}

RegisterTable RegisterTable::ofLinkedLlvm(StringRef Target) {
  initializeLinkedTargets();
  std::string Dump;
  raw_string_ostream OS(Dump);
  for (const std::string &TripleName : triplesOf(Target))
    dumpRegisters(TripleName, OS);
  return parse(Dump);
}

Expected<RegisterTable> RegisterTable::of(Compiler &Side, StringRef Target) {
  ASSIGN_OR_RETURN(const std::optional<Path> Program, Side.companion());
  if (!Program)
    return ofLinkedLlvm(Target);
  Command Dumper{.Args = {*Program},
                 .View = SandboxView{{*Program}},
                 .Timeout = std::chrono::minutes(2)};
  append_range(Dumper.Args, triplesOf(Target));
  ASSIGN_OR_RETURN(const std::string Dump, commandOutput(Dumper));
  return parse(Dump);
}

bool RegisterTable::addUnits(StringRef LiveIn,
                             std::set<StringRef> &Units) const {
  const auto [Name, Mask] = LiveIn.split(':');
  uint64_t Lanes = ~uint64_t(0);
  if (LiveIn.contains(':') && Mask.trim().getAsInteger(0, Lanes))
    return false;
  const std::string Key = keyOf(Name);
  if (const auto Found = Registers.find(Key); Found != Registers.end()) {
    for (const auto &[Unit, UnitLanes] : Found->second.UnitsAndLanes)
      if (UnitLanes & Lanes)
        Units.insert(Unit);
    return true;
  }
  // printRegUnit spells a unit with two roots as "A~B".
  const auto Unit = UnitNames.find(Key);
  if (Unit != UnitNames.end())
    Units.insert(Unit->first());
  return Unit != UnitNames.end();
}

StringRef RegisterTable::ambiguityOf(StringRef LiveIn) const {
  const auto Found = Registers.find(keyOf(LiveIn));
  return Found == Registers.end() ? StringRef()
                                  : StringRef(Found->second.Ambiguity);
}

} // namespace regbench::triage
