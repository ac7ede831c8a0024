// Groups timed cases by target and suite.

#include "services/coordinator/analysis/Scopes.h"

#include "llvm/ADT/STLExtras.h"

namespace regbench::analysis {

static bool isScaling(const v1::Case &Case) { return !Case.family().empty(); }

static void include(Scope &Into, uint32_t Case, const CostTable &Table) {
  Into.Cases.push_back(Case);
  Into.Total += Table.totals().at(Case).Base;
}

std::map<std::string, ScopeSet> findScopes(const CostTable &Table) {
  const auto &Cases = Table.cases().cases();
  std::map<std::string, ScopeSet> Sets;
  bool OnlyScaling = true;
  for (auto [Index, Case] : llvm::enumerate(Cases)) {
    if (!Table.isTimed(Index))
      continue;
    OnlyScaling &= isScaling(Case);
    Sets[""].Cases.push_back(Index);
    if (!Case.target().empty())
      Sets[Case.target()].Cases.push_back(Index);
  }

  for (auto &[Target, Set] : Sets) {
    Scope Pooled;
    Pooled.Target = Target;
    std::map<std::string, Scope> Suites;
    for (uint32_t Case : Set.Cases) {
      include(Suites[Cases[Case].suite()], Case, Table);
      if (OnlyScaling || !isScaling(Cases[Case]))
        include(Pooled, Case, Table);
    }
    if (!Pooled.Cases.empty())
      Set.Pooled = std::move(Pooled);
    for (auto &[Name, Suite] : Suites) {
      Suite.Target = Target;
      Suite.Suite = Name;
      Set.Suites.push_back(std::move(Suite));
    }
  }
  return Sets;
}

} // namespace regbench::analysis
