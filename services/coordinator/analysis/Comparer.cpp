// Gathers the evidence for each comparison: first from the layouts that every
// case has, then from the repeats of a sample.

#include "services/coordinator/analysis/Comparer.h"

#include "services/coordinator/analysis/ExactChange.h"
#include "services/coordinator/analysis/Sampling.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace regbench::analysis {

static constexpr unsigned LastLayout = std::end(RepeatRounds)[-1];

/// The layouts that a case may have been measured under.
static unsigned layoutLimit(const CostTable &Table) {
  return std::max(Table.firstLayouts(), LastLayout + 1);
}

v1::Comparison Question::describe() const {
  v1::Comparison Result;
  Result.set_target(Where->Target);
  Result.set_suite(Where->Suite);
  Result.set_base(Known.Base);
  Result.set_head(std::max(0.0, Known.Base + Answer.Change));
  if (Known.Scale > 0) {
    Result.set_change_percent(Answer.Change / Known.Scale / Percent);
    Result.set_margin_percent(Answer.Margin / Known.Scale / Percent);
  }
  Result.set_verdict(Answer.Verdict);
  Result.set_reason(Answer.Reason.str());
  Result.set_layouts(Layouts);
  Result.mutable_top_cases()->Add(TopCases.begin(), TopCases.end());
  if (Pass) {
    Result.set_name(Pass->Name);
    Result.set_base_name(Pass->BaseName);
    Result.set_presence(Pass->Presence);
  }
  return Result;
}

/// Counts are whole numbers, so only an empty total is raised to 1.
static double logOf(double Count) { return std::log(std::max(Count, 1.0)); }

Comparer::Comparer(const CostTable &Table, const Thresholds &Rules,
                   bool MayRepeat)
    : Table(Table), Rules(Rules), MayRepeat(MayRepeat),
      LogRatios(Table.blank()) {
  for (int Case = 0; Case < Table.cases().cases_size(); ++Case)
    for (unsigned Layout = 0; Layout < layoutLimit(Table); ++Layout)
      if (Cost Total = Table.totals().at(Case, Layout); Total.larger() > 0)
        LogRatios.add(Case, Layout,
                      {1, 1 + (logOf(Total.Head) - logOf(Total.Base))});
}

const Column &Comparer::columnOf(Measure What) const {
  if (What == Measure::Geomean)
    return LogRatios;
  return What == Measure::Memory ? Table.peakBytes() : Table.totals();
}

const Limits &Comparer::limitsOf(Measure What) const {
  if (What == Measure::Pass)
    return Rules.Pass;
  return What == Measure::Memory ? Rules.Memory : Rules.Total;
}

Question &Comparer::ask(Measure What, const Scope &Where) {
  return pose(What, Where, nullptr, columnOf(What));
}

Question &Comparer::ask(const Row &Pass, const Column &Costs,
                        const Scope &Where) {
  return pose(Measure::Pass, Where, &Pass, Costs);
}

Question &Comparer::pose(Measure What, const Scope &Where, const Row *Pass,
                         const Column &Costs) {
  unsigned Layouts = Table.firstLayouts();
  double CaseNoise = limitsOf(What).CaseNoise;
  Evidence Known;
  Known.Total = Where.Total;
  Cost Mean;
  for (unsigned Layout = 0; Layout < Layouts; ++Layout) {
    Cost Sum = Costs.sum(Where.Cases, Layout);
    Known.Changes.push_back(Sum.change());
    Mean += {Sum.Base / Layouts, Sum.Head / Layouts};
  }
  Known.Base = Mean.Base;
  Known.Scale = Mean.Base > 0 ? Mean.Base : Mean.Head;

  for (uint32_t Case : Where.Cases) {
    // A sum of symmetric noise seldom exceeds a few times the root of its sum
    // of squares, however heavy the tails are.
    Cost Value = Costs.at(Case);
    double Noise = std::min(std::abs(Value.change()), CaseNoise * Value.Base);
    Known.CaseVariance += Noise * Noise;
    if (What != Measure::Total && What != Measure::Geomean)
      continue;
    double StartUp =
        std::clamp(Table.outsidePasses().at(Case).change(),
                   -Rules.StartUpAllowance, Rules.StartUpAllowance);
    Known.StartUp +=
        What == Measure::Total
            ? StartUp
            : StartUp / std::max(Table.totals().at(Case).Base, 1.0);
  }
  Questions.push_back({What, &Where, Pass, std::move(Known), {}, Layouts, {}});
  return Questions.back();
}

void Comparer::answer(Question &Asked, size_t Comparisons) const {
  Limits Own = limitsOf(Asked.What);
  // A geometric mean is judged in ratios, not in the counter's units.
  if (Asked.What == Measure::Geomean)
    Own.Floor *= Asked.Known.Scale / std::max(Asked.Known.Total, 1.0);
  Asked.Answer = judge(Asked.Known, Own, Rules.Unpinned, Comparisons);
}

bool Comparer::needsRepeats(const Question &Asked) const {
  return MayRepeat && Asked.Answer.Open && limitsOf(Asked.What).MaxSample > 0;
}

bool Comparer::useExactChange(Question &Asked, const Column &Costs,
                              size_t Comparisons) {
  if (Asked.What == Measure::Memory)
    return false;
  const auto Test = ExactChangeTest::create(Table, Costs, Asked.Where->Cases);
  if (!Test)
    return false;
  if (requestRepeats(Asked, Test->listPendingCases(), LastExactLayout))
    return true;
  // A ratio moves with the base's count, even if the change is exact.
  if (!Test->isPassed(Asked.What == Measure::Geomean ? Table.totals() : Costs))
    return false;
  Question Exact = Asked;
  // The change gets the margin of all layouts, which would repeat it.
  Exact.Known.Changes.assign(LastLayout, Asked.Known.Changes.front());
  Exact.Known.Unconfirmed = Test->getUntestedChange();
  Exact.Layouts = LastExactLayout + 1;
  answer(Exact, Comparisons);
  // A sample also tests the change that is not isolated.
  if (Exact.Answer.Verdict == v1::VERDICT_INCONCLUSIVE)
    return false;
  Asked = std::move(Exact);
  return true;
}

bool Comparer::requestRepeats(Question &Asked, llvm::ArrayRef<uint32_t> Cases,
                              unsigned Last) {
  for (const uint32_t Case : Cases)
    Wanted[Case] = std::max(Wanted[Case], Last);
  return Asked.Pending = !Cases.empty();
}

void Comparer::useRepeats(Question &Asked, const Column &Costs,
                          size_t Comparisons, size_t Rivals) {
  Sample Chosen(Table, Costs, *Asked.Where, limitsOf(Asked.What).MaxSample,
                Rivals);
  const Evidence First = Asked.Known;
  // An early round would seldom dismiss a change that is flagged already.
  const unsigned MinLast = isFlagged(Asked.Answer.Verdict) ? LastLayout : 0;
  for (unsigned Last : RepeatRounds) {
    if (requestRepeats(Asked, Chosen.pending(Last), std::max(Last, MinLast)))
      return;
    Asked.Known = Chosen.repeated(First, Last);
    Asked.Layouts = Last + 1;
    answer(Asked, Comparisons);
    // An early round can only dismiss a change.
    if (!Asked.Answer.Open && !isFlagged(Asked.Answer.Verdict))
      return;
  }
}

/// Whether the pooled verdict is, or may yet be, the one that repeats of this
/// question could give.
static bool isCovered(const Question &Asked) {
  const Question *Pooled = Asked.Pooled;
  return Pooled && Asked.Answer.Change * Pooled->Answer.Change > 0 &&
         (Pooled->Pending || isFlagged(Pooled->Answer.Verdict));
}

/// The cases that push hardest in the direction of the verdict, each averaged
/// over its layouts.
static void findTopCases(Question &Asked, const CostTable &Table,
                         const Column &Costs) {
  std::vector<std::tuple<double, uint32_t, double, double>> Ranked;
  for (uint32_t Case : Asked.Where->Cases) {
    Cost Sum;
    unsigned Count = 0;
    for (unsigned Layout = 0; Layout < layoutLimit(Table); ++Layout) {
      if (Table.has(Case, Layout)) {
        Sum += Costs.at(Case, Layout);
        ++Count;
      }
    }
    if (Sum.change() * Asked.Answer.Change > 0)
      Ranked.emplace_back(-std::abs(Sum.change()) / Count, Case,
                          Sum.Base / Count, Sum.Head / Count);
  }
  size_t Shown = std::min(Ranked.size(), MaxExamples);
  std::partial_sort(Ranked.begin(), Ranked.begin() + Shown, Ranked.end());
  Ranked.resize(Shown);
  for (auto [Rank, Case, Base, Head] : Ranked) {
    v1::CaseCost &Top = Asked.TopCases.emplace_back();
    Top.set_case_name(Table.cases().cases(Case).name());
    Top.set_base(Base);
    Top.set_head(Head);
  }
}

static std::vector<Repeat>
groupByLayouts(const CostTable &Table,
               const std::map<uint32_t, unsigned> &Wanted) {
  std::map<std::vector<uint32_t>, std::vector<uint32_t>> Groups;
  for (auto [Case, Last] : Wanted) {
    std::vector<uint32_t> Missing;
    for (unsigned Layout = 1; Layout <= Last; ++Layout)
      if (!Table.has(Case, Layout))
        Missing.push_back(Layout);
    Groups[Missing].push_back(Case);
  }
  std::vector<Repeat> Repeats;
  for (auto &[Layouts, Cases] : Groups)
    Repeats.push_back({std::move(Cases), Layouts});
  return Repeats;
}

std::vector<Repeat> Comparer::settle() {
  // Layout 0 chooses what is repeated and takes no part in the test, so only
  // the chosen questions share the false-alarm rate of the repeats.
  size_t Reopened = 0;
  std::map<const Scope *, size_t> Rivals;
  for (Question &Asked : Questions) {
    answer(Asked, Questions.size());
    if (needsRepeats(Asked)) {
      ++Reopened;
      ++Rivals[Asked.Where];
    }
  }
  for (Question &Asked : Questions) {
    if (needsRepeats(Asked) ? isCovered(Asked)
                            : !isFlagged(Asked.Answer.Verdict))
      continue;
    Column Unpacked = Asked.Pass ? Table.column(*Asked.Pass) : Table.blank();
    const Column &Costs = Asked.Pass ? Unpacked : columnOf(Asked.What);
    if (needsRepeats(Asked) && !useExactChange(Asked, Costs, Reopened))
      useRepeats(Asked, Costs, Reopened, Rivals[Asked.Where]);
    if (isFlagged(Asked.Answer.Verdict) && Asked.What != Measure::Geomean)
      findTopCases(Asked, Table, Costs);
  }
  return groupByLayouts(Table, Wanted);
}

} // namespace regbench::analysis
