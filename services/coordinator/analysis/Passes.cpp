// Matches the base's passes with the head's.

#include "services/coordinator/analysis/Passes.h"

#include "services/coordinator/analysis/Thresholds.h"
#include "support/Rows.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace regbench::analysis {
namespace {

/// A pass that only one side runs.
struct Unmatched {
  Row Pass;
  double Sum;
  bool Paired = false;
};

} // namespace

static Row renamed(const Row &From, const Row &To) {
  return {To.Target, To.Name, From.Name, v1::PRESENCE_RENAMED};
}

/// Pairs the closest first.
static void pairRenamed(const CostTable &Table, llvm::ArrayRef<uint32_t> Cases,
                        std::vector<Unmatched> &Removed,
                        std::vector<Unmatched> &Added,
                        std::vector<Row> &Passes) {
  std::vector<std::tuple<double, Unmatched *, Unmatched *>> Pairs;
  for (Unmatched &From : Removed) {
    for (Unmatched &To : Added) {
      if (std::abs(To.Sum - From.Sum) > RenameDistance * From.Sum)
        continue;
      Column Costs = Table.column(renamed(From.Pass, To.Pass));
      double Distance = 0;
      for (uint32_t Case : Cases)
        Distance += std::abs(Costs.at(Case).change()) / From.Sum;
      if (Distance <= RenameDistance)
        Pairs.emplace_back(Distance, &From, &To);
    }
  }
  llvm::sort(Pairs);
  for (auto [Distance, From, To] : Pairs) {
    if (From->Paired || To->Paired)
      continue;
    From->Paired = To->Paired = true;
    Passes.push_back(renamed(From->Pass, To->Pass));
  }
}

std::vector<Row> findPasses(const CostTable &Table, const std::string &Target,
                            llvm::ArrayRef<uint32_t> Cases) {
  std::vector<Row> Passes;
  std::vector<Unmatched> Removed, Added;
  for (const std::string &Name : Table.rowNames(Target)) {
    Row Pass{Target, Name, "", v1::PRESENCE_BOTH};
    Cost Sum = Table.column(Pass).sum(Cases);
    if (Sum.larger() == 0)
      continue;
    if (Sum.Base == 0)
      Pass.Presence = v1::PRESENCE_ADDED;
    if (Sum.Head == 0)
      Pass.Presence = v1::PRESENCE_REMOVED;
    if (Pass.Presence == v1::PRESENCE_BOTH || Name == VerifierRow)
      Passes.push_back(Pass);
    else
      (Sum.Base == 0 ? Added : Removed).push_back({Pass, Sum.larger()});
  }
  pairRenamed(Table, Cases, Removed, Added, Passes);
  for (const Unmatched &Single : llvm::concat<Unmatched>(Removed, Added))
    if (!Single.Paired)
      Passes.push_back(Single.Pass);
  return Passes;
}

} // namespace regbench::analysis
