#include "services/coordinator/analysis/Counters.h"

#include "services/coordinator/analysis/Ordering.h"

#include <cmath>

namespace regbench::analysis {

void CounterSums::add(const std::string &Target, const v1::CaseResult &Result) {
  CaseCount += Result.has_statistics();
  for (const v1::Statistic &Counter : Result.statistics()) {
    PerSide<uint64_t> &Sum = Sums[{Counter.name(), Target}];
    Sum.Base += Counter.base();
    Sum.Head += Counter.head();
  }
}

void CounterSums::summarize(v1::Report &Report) const {
  Report.set_statistics_case_count(CaseCount);
  for (const auto &[Key, Sum] : Sums) {
    if (Sum.Base == Sum.Head)
      continue;
    v1::Statistic &Counter = *Report.add_statistics();
    Counter.set_name(Key.first);
    Counter.set_target(Key.second);
    Counter.set_base(Sum.Base);
    Counter.set_head(Sum.Head);
  }
  // The root discounts large ratios of small counts, without letting the
  // largest counts hide all others.
  sortBy(*Report.mutable_statistics(), [](const v1::Statistic &Counter) {
    const double Base = Counter.base(), Head = Counter.head();
    return std::pair(Base > 0, -std::abs(Head - Base) / std::sqrt(Base + Head));
  });
}

} // namespace regbench::analysis
