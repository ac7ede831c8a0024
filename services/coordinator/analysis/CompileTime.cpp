// Decides which comparisons are made, and which of them the report shows.

#include "services/coordinator/analysis/CompileTime.h"

#include "services/coordinator/analysis/Comparer.h"
#include "services/coordinator/analysis/Growth.h"
#include "services/coordinator/analysis/NativeTime.h"
#include "services/coordinator/analysis/Ordering.h"
#include "services/coordinator/analysis/Passes.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace regbench::analysis {
namespace {

using Comparisons = google::protobuf::RepeatedPtrField<v1::Comparison>;

/// One cost over the suites together and over each, so that a change in one
/// suite is not drowned by another.
struct Breakdown {
  const Question *Pooled = nullptr;
  std::vector<Question *> Suites;
};

} // namespace

template <typename AskFunction>
static Breakdown breakDown(const ScopeSet &Set, AskFunction Ask) {
  Breakdown Result;
  if (Set.Pooled)
    Result.Pooled = &Ask(*Set.Pooled);
  for (const Scope &Suite : Set.Suites)
    if (!Set.Pooled || Suite.Cases != Set.Pooled->Cases)
      Result.Suites.push_back(&Ask(Suite));
  return Result;
}

/// For a breakdown that goes to show().
static Breakdown pooledFirst(Breakdown Parts) {
  for (Question *Suite : Parts.Suites)
    Suite->Pooled = Parts.Pooled;
  return Parts;
}

/// The pooled comparison, and each suite whose verdict that one would hide.
static void show(const Breakdown &Parts, Comparisons &Into) {
  bool HasPooled = Parts.Pooled && Parts.Pooled->Known.Scale > 0;
  if (HasPooled)
    Into.Add(Parts.Pooled->describe());
  for (const Question *Suite : Parts.Suites) {
    v1::Verdict Verdict = Suite->Answer.Verdict;
    if (HasPooled
            ? isFlagged(Verdict) && Verdict != Parts.Pooled->Answer.Verdict
            : Suite->Known.Scale > 0)
      Into.Add(Suite->describe());
  }
}

static void showSuites(const ScopeSet &Run, const Breakdown &Totals,
                       Comparisons &Into) {
  for (const Scope &Suite : Run.Suites) {
    auto Own = llvm::find_if(Totals.Suites, [&](const Question *Asked) {
      return Asked->Where == &Suite;
    });
    Into.Add((Own == Totals.Suites.end() ? Totals.Pooled : *Own)->describe());
    Into.rbegin()->set_suite(Suite.Suite);
  }
}

/// Turns a mean of logarithms back into the counter's units.
static v1::Comparison describeGeomean(const Question &Asked,
                                      const CostTable &Table) {
  double Logs = 0;
  for (uint32_t Case : Asked.Where->Cases)
    Logs += std::log(std::max(Table.totals().at(Case).Base, 1.0));
  v1::Comparison Result = Asked.describe();
  double Change = Result.change_percent() * Percent;
  double Margin = std::copysign(Result.margin_percent() * Percent, Change);
  Result.set_base(std::exp(Logs / Asked.Where->Cases.size()));
  Result.set_head(Result.base() * std::exp(Change));
  Result.set_change_percent(std::expm1(Change) / Percent);
  Result.set_margin_percent(std::abs(std::expm1(Margin)) / Percent);
  return Result;
}

static void sortByUrgency(v1::Report &Report) {
  sortBy(*Report.mutable_passes(), [](const v1::Comparison &Pass) {
    return std::tuple(urgencyRank(Pass.verdict()),
                      -std::abs(Pass.head() - Pass.base()), -Pass.base());
  });
  sortBy(*Report.mutable_growth(), [](const v1::Growth &Fit) {
    return std::pair(urgencyRank(Fit.verdict()),
                     -std::abs(Fit.head_exponent() - Fit.base_exponent()));
  });
}

FollowUp compareCosts(const CostTable &Table, const Thresholds &Rules,
                      bool MayRepeat, v1::Report &Report) {
  const std::map<std::string, ScopeSet> Sets = findScopes(Table);
  if (Sets.empty()) {
    for (v1::Comparison *Empty :
         {Report.mutable_total(), Report.mutable_geomean()}) {
      Empty->set_verdict(v1::VERDICT_INCONCLUSIVE);
      Empty->set_reason("no case was timed on both sides");
    }
    return {};
  }

  Comparer Judge(Table, Rules, MayRepeat);
  auto AskTotal = [&](const Scope &Where) -> Question & {
    return Judge.ask(Measure::Total, Where);
  };
  const ScopeSet &Run = Sets.at("");
  Breakdown Totals = breakDown(Run, AskTotal);
  const Question &Geomean = Judge.ask(Measure::Geomean, *Run.Pooled);
  const Question &Memory = Judge.ask(Measure::Memory, *Run.Pooled);

  std::deque<Row> Rows;
  std::vector<Breakdown> Targets, Passes;
  for (const auto &[Target, Set] : llvm::drop_begin(Sets)) {
    Targets.push_back(pooledFirst(breakDown(Set, AskTotal)));
    if (llvm::is_contained(Report.toolchain().targets_without_passes(), Target))
      continue;
    Families Generated(Table.cases(), Set.Cases);
    for (Row &Found : findPasses(Table, Target, Set.Cases)) {
      const Row &Pass = Rows.emplace_back(std::move(Found));
      Column Costs = Table.column(Pass);
      Passes.push_back(
          pooledFirst(breakDown(Set, [&](const Scope &Where) -> Question & {
            return Judge.ask(Pass, Costs, Where);
          })));
      for (v1::Growth &Fit : Generated.fit(Pass, Costs, Rules.Growth))
        Report.mutable_growth()->Add(std::move(Fit));
    }
  }

  FollowUp Next;
  Next.Repeats = Judge.settle();
  *Report.mutable_total() = Totals.Pooled->describe();
  *Report.mutable_geomean() = describeGeomean(Geomean, Table);
  if (Memory.Known.Scale > 0)
    *Report.mutable_peak_memory() = Memory.describe();
  showSuites(Run, Totals, *Report.mutable_suites());
  for (const Breakdown &Target : Targets)
    show(Target, *Report.mutable_targets());
  for (const Breakdown &Pass : Passes)
    show(Pass, *Report.mutable_passes());
  sortByUrgency(Report);
  if (Next.Repeats.empty())
    Next.NativeCases = casesToTime(Report.total(), Table, Run.Pooled->Cases);
  return Next;
}

} // namespace regbench::analysis
