// Draws each noise from a hash of what it depends on, so that a count is as
// repeatable as a real one.

#include "tests/services/coordinator/analysis/Simulation.h"

#include "support/Rows.h"

#include "llvm/Support/xxhash.h"

#include <cmath>
#include <numbers>
#include <numeric>
#include <stdexcept>

namespace regbench::test {

using Key = std::array<uint64_t, 5>;

static uint64_t hashOf(const Key &Parts) {
  return llvm::xxh3_64bits(
      {reinterpret_cast<const uint8_t *>(&Parts), sizeof(Parts)});
}

static double normal(uint64_t Bits) {
  auto Uniform = [](uint64_t Value) {
    return ((Value & 0xffffff) + 0.5) / 0x1000000;
  };
  return std::sqrt(-2 * std::log(Uniform(Bits))) *
         std::cos(2 * std::numbers::pi * Uniform(Bits >> 24));
}

/// One draw in 32 is five times as wide.
static double heavyTailed(const Key &Parts) {
  uint64_t Bits = hashOf(Parts);
  return normal(Bits) * (Bits >> 59 == 0 ? 5 : 1);
}

Simulation::Simulation(uint64_t Seed, unsigned Rows)
    : RowNames{std::string(OutsidePassesRow), std::string(VerifierRow)},
      Seed(Seed), Shares{0.25, 0.15} {
  // From 30% of a case down to 0.01%.
  for (unsigned Row = 2; Row < Rows; ++Row) {
    RowNames.push_back("pass " + std::to_string(Row));
    Shares.push_back(0.3 * std::pow(1 / 3000.0, (Row - 2.0) / (Rows - 3)));
  }
  Plan.mutable_toolchain()->set_layout_controlled(true);
  Plan.mutable_environment()->set_counter(v1::COUNTER_TRANSLATED_INSTRUCTIONS);
}

void Simulation::addCases(const std::string &Target, unsigned Count,
                          const std::string &Suite, double Typical) {
  for (unsigned I = 0; I < Count; ++I) {
    v1::Case &Case = *Plan.mutable_case_list()->add_cases();
    Case.set_name("case " + std::to_string(Weights.size()));
    Case.set_target(Target);
    Case.set_suite(Suite);
    Weights.push_back(Typical *
                      std::exp(normal(hashOf({Seed, Weights.size()}))));
  }
}

void Simulation::addFamily(const std::string &Target, const std::string &Family,
                           const std::vector<uint32_t> &Sizes) {
  for (uint32_t Size : Sizes) {
    addCases(Target, 1, "scaling");
    v1::Case &Case = *Plan.mutable_case_list()->mutable_cases()->rbegin();
    Case.set_family(Family);
    Case.set_size(Size);
    Weights.back() = 5e5 * Size;
  }
}

void Simulation::plant(unsigned Row, double Fraction,
                       const std::string &Where) {
  Edit = [=, Earlier = Edit](const v1::Case &Case, unsigned Own,
                             unsigned Layout, double &Base, double &Head) {
    if (Earlier)
      Earlier(Case, Own, Layout, Base, Head);
    if (Own == Row &&
        (Where.empty() || Where == Case.target() || Where == Case.suite()))
      Head *= 1 + Fraction;
  };
}

v1::ResultBatch Simulation::measure(const Repeat &What) const {
  v1::ResultBatch Batch;
  Batch.mutable_row_names()->Add(RowNames.begin(), RowNames.end());
  for (uint32_t Index : What.Cases) {
    const v1::Case &Case = Plan.case_list().cases(Index);
    uint64_t Target = llvm::xxh3_64bits(Case.target());
    v1::CaseResult &Result = *Batch.add_results();
    Result.set_case_index(Index);
    Result.mutable_changed_rows()->Add(ChangedRows.begin(), ChangedRows.end());
    for (unsigned Row = 0; Row < RowNames.size(); ++Row)
      Result.add_rows(Row);
    for (uint32_t Layout : What.Layouts) {
      if (Fails && Fails(Index, Layout)) {
        Result.clear_samples();
        Result.set_untimed_code(v1::SKIP_REASON_FAILS_ON_ONE_SIDE);
        break;
      }
      v1::Sample &Sample = *Result.add_samples();
      Sample.set_layout(Layout);
      for (unsigned Row = 0; Row < RowNames.size(); ++Row) {
        double Base = Weights[Index] * Shares[Row] *
                      std::exp(0.5 * normal(hashOf({Seed, 1, Index, Row})));
        double Head = Base;
        if (Edit)
          Edit(Case, Row, Layout, Base, Head);
        double Noise =
            CommonNoise * heavyTailed({Seed, 2, Target, Row, Layout}) +
            CaseNoise * heavyTailed({Seed, 3, Index, Row, Layout}) +
            Bias * normal(hashOf({Seed, 4, Target, Row}));
        Sample.add_base(std::llround(Base));
        Sample.add_head(std::llround(
            Head * std::exp(Noise / std::max(1.0, Shares[Row] / 0.003))));
      }
    }
  }
  return Batch;
}

Repeat Simulation::firstPass() const {
  Repeat All{std::vector<uint32_t>(Weights.size()),
             std::vector<uint32_t>(std::max(Submission.layouts(), 1u))};
  std::iota(All.Cases.begin(), All.Cases.end(), 0);
  std::iota(All.Layouts.begin(), All.Layouts.end(), 0);
  return All;
}

v1::Report Simulation::run() {
  auto Subject = Analysis::create(Submission, Plan);
  Subject->add(Batches.emplace_back(measure(firstPass())));
  double FirstCost = std::accumulate(Weights.begin(), Weights.end(), 0.0);
  FollowUp Next = Subject->followUp();
  for (; !Next.Repeats.empty(); Next = Subject->followUp()) {
    // Three for the pooled comparisons, and three for those of single suites.
    if (++Rounds > 6 || !Next.NativeCases.empty())
      throw std::logic_error("the repeats do not end as promised");
    for (const Repeat &Each : Next.Repeats) {
      Subject->add(Batches.emplace_back(measure(Each)));
      LastLayout = std::max(LastLayout, Each.Layouts.back());
      for (uint32_t Case : Each.Cases)
        RepeatCost += Weights[Case] * Each.Layouts.size() / FirstCost;
    }
  }
  NativeCases = Next.NativeCases;
  return Subject->report();
}

std::vector<std::string>
flagged(const google::protobuf::RepeatedPtrField<v1::Comparison> &Comparisons) {
  std::vector<std::string> Labels;
  for (const v1::Comparison &Each : Comparisons) {
    if (Each.verdict() != v1::VERDICT_SLOWER &&
        Each.verdict() != v1::VERDICT_FASTER)
      continue;
    std::string Label;
    for (const std::string &Part : {Each.target(), Each.suite(), Each.name()})
      if (!Part.empty())
        Label += (Label.empty() ? "" : "/") + Part;
    Labels.push_back(
        Label + (Each.verdict() == v1::VERDICT_SLOWER ? " slower" : " faster"));
  }
  return Labels;
}

std::vector<std::string> allFlagged(const v1::Report &Report) {
  auto All = Report.passes();
  All.MergeFrom(Report.targets());
  All.MergeFrom(Report.suites());
  *All.Add() = Report.total();
  *All.Add() = Report.geomean();
  return flagged(All);
}

const v1::Comparison &passOf(const v1::Report &Report,
                             const std::string &Name) {
  for (const v1::Comparison &Pass : Report.passes())
    if (Pass.name() == Name)
      return Pass;
  throw std::out_of_range("the report has no " + Name);
}

} // namespace regbench::test
