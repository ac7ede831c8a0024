// Sequential Poisson sampling (Ohlsson) with a regression estimator. Each
// case's cost and its change under layout 0 are known in full, so the sample
// only has to estimate what those two do not predict.

#include "services/coordinator/analysis/Sampling.h"

#include "services/coordinator/analysis/Statistics.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace regbench::analysis {
namespace {

struct Candidate {
  uint32_t Case;
  /// Proportional to its chance of being drawn.
  double Merit;
  /// What it costs to measure.
  double Price;
};

} // namespace

/// A case matters by its share of the change, where an accident of layout 0
/// would lie, and by its share of the cost, where common noise does.
static std::vector<Candidate> candidates(const CostTable &Table,
                                         const Column &Costs,
                                         llvm::ArrayRef<uint32_t> Cases) {
  double Sum = 0, Movement = 0;
  for (uint32_t Case : Cases) {
    Sum += Costs.at(Case).larger();
    Movement += std::abs(Costs.at(Case).change());
  }
  std::vector<Candidate> Result;
  for (uint32_t Case : Cases) {
    Cost Value = Costs.at(Case);
    if (Value.larger() == 0)
      continue;
    double Share = Value.larger() / Sum;
    if (Movement > 0)
      Share += std::abs(Value.change()) / Movement;
    double Price = Table.totals().at(Case).larger() + CaseOverhead;
    Result.push_back({Case, Share / std::sqrt(Price), Price});
  }
  return Result;
}

/// Moves the \p Count candidates with the highest keys to the front, in order.
template <typename KeyFunction>
static void bringForward(llvm::MutableArrayRef<Candidate> Pool, size_t Count,
                         KeyFunction Key) {
  std::partial_sort(Pool.begin(), Pool.begin() + Count, Pool.end(),
                    [&](const Candidate &A, const Candidate &B) {
                      return std::pair(Key(A), A.Case) >
                             std::pair(Key(B), B.Case);
                    });
}

Sample::Sample(const CostTable &Table, const Column &Costs, const Scope &Where,
               unsigned MaxSize, size_t Rivals)
    : Table(Table), Costs(Costs) {
  std::vector<Candidate> All = candidates(Table, Costs, Where.Cases);
  if (All.empty())
    return;
  double Merit = 0, Expense = 0;
  for (const Candidate &Each : All) {
    Merit += Each.Merit;
    Expense += Each.Merit * Each.Price;
  }
  // Samples overlap, so together they cost far less than their sum.
  double Budget =
      std::max(RepeatShare * Where.Total / std::sqrt(Rivals), RepeatAllowance);
  size_t Size =
      std::clamp<double>(Budget * Merit / Expense, MinSample, MaxSize);
  if (Size >= All.size()) {
    for (const Candidate &Each : All)
      Certain.push_back({Each.Case, 1});
    return;
  }

  // Cases that could not miss being drawn stand for themselves alone.
  llvm::MutableArrayRef<Candidate> Pool(All);
  bringForward(Pool, Size, [](const Candidate &Each) { return Each.Merit; });
  for (; Size > MinDrawn && Pool.front().Merit * Size >= Merit; --Size) {
    Certain.push_back({Pool.front().Case, 1});
    Merit -= Pool.front().Merit;
    Pool = Pool.drop_front();
  }
  bringForward(Pool, Size, [&](const Candidate &Each) {
    return Each.Merit / Table.lot(Each.Case);
  });
  for (const Candidate &Each : Pool) {
    RestCost += Costs.at(Each.Case).larger();
    RestChange += Costs.at(Each.Case).change();
  }
  // The weights reproduce the known cost, so a uniform change is found exactly.
  double Represented = 0;
  for (const Candidate &Each : Pool.take_front(Size))
    Represented += Costs.at(Each.Case).larger() / Each.Merit;
  for (const Candidate &Each : Pool.take_front(Size))
    Drawn.push_back({Each.Case, RestCost / Represented / Each.Merit});
}

std::vector<uint32_t> Sample::pending(unsigned Last) const {
  std::vector<uint32_t> Cases;
  for (const Member &Each : llvm::concat<const Member>(Certain, Drawn))
    if (Table.isPending(Each.Case, Last))
      Cases.push_back(Each.Case);
  return Cases;
}

std::vector<double> Sample::changes(const Member &Each, unsigned Last) const {
  bool Complete = Table.hasRepeats(Each.Case, Last);
  std::vector<double> Result;
  for (unsigned Layout = 0; Layout <= Last; ++Layout)
    Result.push_back(Each.Weight *
                     Costs.at(Each.Case, Complete ? Layout : 0).change());
  return Result;
}

void Sample::removeUniformPart(std::vector<double> &Changes) const {
  double Rate = mean(Changes) * Changes.size() / RestCost;
  for (auto [Change, Each] : llvm::zip(Changes, Drawn))
    Change -= Rate * Each.Weight * Costs.at(Each.Case).larger();
}

double Sample::fitPersistence(unsigned Last, Evidence &Known) const {
  std::vector<double> First, Later;
  for (const Member &Each : Drawn) {
    std::vector<double> Changes = changes(Each, Last);
    First.push_back(Changes.front());
    Later.push_back(mean(llvm::ArrayRef(Changes).drop_front()));
  }
  removeUniformPart(First);
  removeUniformPart(Later);
  bool Fits = Drawn.size() >= MinDrawnToFit && variance(First) > 0;
  double Persistence = Fits ? std::clamp(slope(First, Later), 0.0, 1.0) : 1;
  for (auto [Residual, Predictor] : llvm::zip(Later, First))
    Residual -= Persistence * Predictor;
  double Count = Drawn.size();
  Known.SamplingFreedom = Drawn.size() - 1 - Fits;
  Known.SamplingVariance =
      Count * variance(Later) * (Count - 1) / Known.SamplingFreedom;
  return Persistence;
}

Evidence Sample::repeated(Evidence Known, unsigned Last) const {
  double Persistence = Drawn.empty() ? 1 : fitPersistence(Last, Known);
  double Start = Known.Changes.front() - (1 - Persistence) * RestChange;
  Known.Changes.assign(Last, Start);
  auto Replace = [&](const Member &Each, double Counted) {
    std::vector<double> Changes = changes(Each, Last);
    for (unsigned Layout = 1; Layout <= Last; ++Layout)
      Known.Changes[Layout - 1] += Changes[Layout] - Counted * Changes.front();
    if (!Table.hasRepeats(Each.Case, Last))
      Known.Unconfirmed += std::abs(Changes.front());
  };
  for (const Member &Each : Certain)
    Replace(Each, 1);
  for (const Member &Each : Drawn)
    Replace(Each, Persistence);
  return Known;
}

} // namespace regbench::analysis
