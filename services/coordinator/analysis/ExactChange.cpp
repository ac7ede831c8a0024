#include "services/coordinator/analysis/ExactChange.h"

#include "services/coordinator/analysis/Thresholds.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <cmath>

using namespace llvm;

namespace regbench::analysis {

std::optional<ExactChangeTest>
ExactChangeTest::create(const CostTable &Table, const Column &Costs,
                        ArrayRef<uint32_t> Cases) {
  ExactChangeTest Test(Table);
  std::vector<std::tuple<double, uint32_t, double>> CasesByCost;
  double IsolatedChange = 0;
  for (const uint32_t Case : Cases) {
    const double Change = std::abs(Costs.at(Case).change());
    (Table.isChangeIsolated(Case) ? IsolatedChange : Test.UntestedChange) +=
        Change;
    if (Table.isChangeIsolated(Case) && Change > 0)
      CasesByCost.emplace_back(Table.totals().at(Case).larger(), Case, Change);
  }
  if (Test.UntestedChange >= MaxUntestedShare * IsolatedChange)
    return std::nullopt;

  sort(CasesByCost);
  ArrayRef<double> Quantiles = ExactTestQuantiles;
  double Sum = 0;
  for (const auto &[Cost, Case, Change] : CasesByCost) {
    Sum += Change;
    const auto IsReached = [&](double Quantile) {
      return Quantile * IsolatedChange <= Sum;
    };
    if (any_of(Quantiles, IsReached))
      Test.TestedCases.push_back(Case);
    Quantiles = Quantiles.drop_while(IsReached);
  }
  return Test;
}

std::vector<uint32_t> ExactChangeTest::listPendingCases() const {
  std::vector<uint32_t> Pending;
  copy_if(TestedCases, std::back_inserter(Pending), [&](uint32_t Case) {
    return Table.isPending(Case, LastExactLayout);
  });
  return Pending;
}

bool ExactChangeTest::isPassed(const Column &Counts) const {
  return all_of(TestedCases, [&](uint32_t Case) {
    return all_of(seq_inclusive(1U, LastExactLayout), [&](unsigned Layout) {
      return Table.has(Case, Layout) &&
             Counts.at(Case, Layout).change() == Counts.at(Case).change();
    });
  });
}

} // namespace regbench::analysis
