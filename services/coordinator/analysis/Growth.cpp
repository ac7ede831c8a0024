// Fits exponents at the largest sizes. The verdict looks at the extra cost of
// the dearer side: a constant factor leaves that growing as the pass already
// did, and noise does not grow steadily at all.

#include "services/coordinator/analysis/Growth.h"

#include "services/coordinator/analysis/Statistics.h"
#include "support/Rows.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace regbench::analysis {

using Values = llvm::ArrayRef<double>;

/// The least-squares slope on logarithmic axes.
static double exponent(Values Sizes, Values Costs) {
  std::vector<double> X, Y;
  for (auto [Size, Value] : llvm::zip(Sizes, Costs)) {
    if (Value > 0) {
      X.push_back(std::log(Size));
      Y.push_back(std::log(Value));
    }
  }
  return X.size() < 2 ? 0 : slope(X, Y);
}

/// The exponent of the steps between sizes, which a fixed cost does not dilute.
static double exponentOfSteps(Values Sizes, Values Costs) {
  std::vector<double> Middles, Slopes;
  for (size_t I = 1; I < Sizes.size(); ++I) {
    Middles.push_back(std::sqrt(Sizes[I] * Sizes[I - 1]));
    Slopes.push_back((Costs[I] - Costs[I - 1]) / (Sizes[I] - Sizes[I - 1]));
  }
  return 1 + exponent(Middles, Slopes);
}

/// SLOWER if \p Dear grows faster than \p Cheap, and faster than linearly.
static v1::Verdict outgrows(Values Sizes, Values Cheap, Values Dear,
                            const GrowthLimits &Rules) {
  std::vector<double> Extra;
  for (auto [Low, High] : llvm::zip(Cheap, Dear))
    Extra.push_back(High - Low);
  if (Extra.back() < std::max(Rules.Extra * Cheap.back(), Rules.Floor) ||
      exponent(Sizes, Dear) - exponent(Sizes, Cheap) < MinExponentRise)
    return v1::VERDICT_UNCHANGED;

  size_t Earlier = Sizes.size() - 2;
  if (Extra[Earlier] <= Rules.EarlierExtra * Cheap[Earlier])
    return v1::VERDICT_INCONCLUSIVE;
  double Bar = MinExtraExponent + std::max({1.0, exponent(Sizes, Cheap),
                                            exponentOfSteps(Sizes, Cheap)});
  auto IsSteep = [&](size_t Step) {
    return exponent(Sizes.slice(Step, 2), Values(Extra).slice(Step, 2)) >= Bar;
  };
  if (!IsSteep(Earlier))
    return v1::VERDICT_UNCHANGED;
  if (Sizes.size() < FittedSizes)
    return v1::VERDICT_INCONCLUSIVE;
  // A head may well be cheaper until its steeper term takes over.
  for (size_t Step = 0; Step < Earlier; ++Step)
    if (Extra[Step] > 0 && !IsSteep(Step))
      return v1::VERDICT_INCONCLUSIVE;
  return v1::VERDICT_SLOWER;
}

static void judgeGrowth(v1::Growth &Fit, const GrowthLimits &Rules) {
  std::vector<double> Sizes, Base, Head;
  size_t Count = Fit.points_size();
  for (const v1::Growth::Point &Point :
       llvm::drop_begin(Fit.points(), Count - std::min(Count, FittedSizes))) {
    Sizes.push_back(Point.size());
    Base.push_back(Point.base());
    Head.push_back(Point.head());
  }
  Fit.set_base_exponent(exponent(Sizes, Base));
  Fit.set_head_exponent(exponent(Sizes, Head));
  if (Head.back() >= Base.back()) {
    Fit.set_verdict(outgrows(Sizes, Base, Head, Rules));
    return;
  }
  v1::Verdict Reverse = outgrows(Sizes, Head, Base, Rules);
  Fit.set_verdict(Reverse == v1::VERDICT_SLOWER ? v1::VERDICT_FASTER : Reverse);
}

Families::Families(const v1::CaseList &All, llvm::ArrayRef<uint32_t> Timed) {
  for (uint32_t Index : Timed)
    if (const v1::Case &Case = All.cases(Index);
        !Case.family().empty() && Case.size() > 0)
      Members[Case.family()][Case.size()].push_back(Index);
}

std::vector<v1::Growth> Families::fit(const Row &Pass, const Column &Costs,
                                      const GrowthLimits &Rules) const {
  std::vector<v1::Growth> Fits;
  if (Pass.Name == VerifierRow)
    return Fits;
  for (const auto &[Family, Sizes] : Members) {
    if (Sizes.size() < 2 ||
        Costs.sum(Sizes.rbegin()->second).larger() < Rules.Floor)
      continue;
    v1::Growth &Fit = Fits.emplace_back();
    Fit.set_target(Pass.Target);
    Fit.set_name(Pass.Name);
    Fit.set_family(Family);
    for (const auto &[Size, Cases] : Sizes) {
      Cost Sum = Costs.sum(Cases);
      v1::Growth::Point &Point = *Fit.add_points();
      Point.set_size(Size);
      Point.set_base(Sum.Base / Cases.size());
      Point.set_head(Sum.Head / Cases.size());
    }
    judgeGrowth(Fit, Rules);
  }
  return Fits;
}

} // namespace regbench::analysis
