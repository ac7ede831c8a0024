// Chooses the cases to time natively, and judges the times.

#include "services/coordinator/analysis/NativeTime.h"

#include "services/coordinator/analysis/Statistics.h"
#include "services/coordinator/analysis/Verdicts.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace regbench::analysis {

std::vector<uint32_t> casesToTime(const v1::Comparison &Total,
                                  const CostTable &Table,
                                  llvm::ArrayRef<uint32_t> Cases) {
  double Change = Total.change_percent() * Percent;
  if (!isFlagged(Total.verdict()) || std::abs(Change) < MinNativeEffect)
    return {};
  std::vector<std::pair<double, uint32_t>> Ranked;
  for (uint32_t Case : Cases)
    if (double Own = Table.totals().at(Case).change();
        Own * Change > 0 && !Table.hasFailed(Case))
      Ranked.emplace_back(-std::abs(Own), Case);
  llvm::sort(Ranked);

  std::vector<uint32_t> Chosen;
  double Spent = 0;
  for (uint32_t Case : llvm::make_second_range(Ranked)) {
    Spent += Table.totals().at(Case).larger() + CaseOverhead;
    if (Spent > NativeAllowance && !Chosen.empty())
      break;
    Chosen.push_back(Case);
  }
  llvm::sort(Chosen);
  return Chosen;
}

v1::Comparison compareNativeTime(const v1::NativeTiming &Timing) {
  std::vector<double> Bases, Changes;
  for (auto [Base, Head] :
       llvm::zip(Timing.base_seconds(), Timing.head_seconds())) {
    if (Base > 0 && std::isfinite(Head - Base)) {
      Bases.push_back(Base);
      Changes.push_back(Head - Base);
    }
  }
  v1::Comparison Result;
  Result.set_name(Timing.cases() == 1
                      ? "the case that changed most"
                      : "the " + std::to_string(Timing.cases()) +
                            " cases that changed most");
  Result.set_verdict(v1::VERDICT_INCONCLUSIVE);
  if (Changes.size() < 2) {
    Result.set_reason("fewer than two rounds were timed");
    return Result;
  }

  llvm::sort(Bases);
  double Base = mean(Bases);
  auto [Change, Margin] = meanInterval(Changes, NativeErrorRate);
  Result.set_base(Base);
  Result.set_head(Base + Change);
  Result.set_change_percent(Change / Base / Percent);
  Result.set_margin_percent(Margin / Base / Percent);
  if (std::abs(Change) > Margin)
    Result.set_verdict(Change > 0 ? v1::VERDICT_SLOWER : v1::VERDICT_FASTER);
  else if (std::abs(Change) + Margin <= NativeTolerance * Base)
    Result.set_verdict(v1::VERDICT_UNCHANGED);
  else
    Result.set_reason("the clock varies more than the change");
  return Result;
}

} // namespace regbench::analysis
