// Turns lists of live-ins into sets of register units.

#include "workers/triage/LiveIns.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <array>
#include <map>

using namespace llvm;

namespace regbench::triage {
namespace {

/// How many statements of code come before a list, and what it is copied to.
using Place = std::pair<size_t, StringRef>;
using Spelling = std::set<StringRef>;
using Lists = std::map<Place, std::array<Spelling, 2>>;

void collect(ArrayRef<Statement> Function, unsigned Side, Lists &Out) {
  size_t Position = 0;
  for (const Statement &S : Function) {
    if (S.Is != Role::LiveIns) {
      Position += S.Is != Role::Note;
      continue;
    }
    Spelling &List = Out[{Position, S.CopiedTo}][Side];
    for (StringRef LiveIn : split(S.Text, ','))
      if (!LiveIn.trim().empty())
        List.insert(LiveIn.trim());
  }
}

/// An unknown register that the other side does not have goes to \p Changed.
std::set<StringRef> unitsOf(const Spelling &List, const Spelling &Other,
                            const RegisterTable &Table,
                            std::set<std::string> &Changed) {
  std::set<StringRef> Units;
  for (StringRef LiveIn : List)
    if (!Table.addUnits(LiveIn, Units) && !Other.contains(LiveIn))
      Changed.insert(LiveIn.str() + " (unknown)");
  return Units;
}

void addMissing(const std::set<StringRef> &Units,
                const std::set<StringRef> &From, std::set<std::string> &Out) {
  for (StringRef Unit : Units)
    if (!From.contains(Unit))
      Out.insert("$" + Unit.str());
}

} // namespace

UnitChange compareLiveIns(ArrayRef<Statement> Base, ArrayRef<Statement> Head,
                          const RegisterTable &BaseTable,
                          const RegisterTable &HeadTable) {
  Lists All;
  collect(Base, 0, All);
  collect(Head, 1, All);
  UnitChange Change;
  for (const auto &[Old, New] : make_second_range(All)) {
    if (Old == New)
      continue;
    const auto OldUnits = unitsOf(Old, New, BaseTable, Change.Lost);
    const auto NewUnits = unitsOf(New, Old, HeadTable, Change.Gained);
    addMissing(OldUnits, NewUnits, Change.Lost);
    addMissing(NewUnits, OldUnits, Change.Gained);

    // A register that is still live, and that the head no longer names.
    for (StringRef LiveIn : Old) {
      const StringRef Ambiguity = HeadTable.ambiguityOf(LiveIn);
      std::set<StringRef> Units;
      if (!Ambiguity.empty() && !New.contains(LiveIn) &&
          HeadTable.addUnits(LiveIn, Units) &&
          std::ranges::includes(NewUnits, Units))
        Change.Ambiguous.insert(Ambiguity.str());
    }
  }
  return Change;
}

} // namespace regbench::triage
