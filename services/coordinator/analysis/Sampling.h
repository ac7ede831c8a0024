// The few cases whose repeats stand for all the cases of a comparison.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_SAMPLING_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_SAMPLING_H

#include "services/coordinator/analysis/Scopes.h"
#include "services/coordinator/analysis/Verdicts.h"

namespace regbench::analysis {

/// Depends on layout 0 alone, so the later layouts are a fresh test of it.
/// Every sample favours the same lots, so those of different passes overlap.
class Sample {
public:
  /// \p Rivals is how many samples share the budget of \p Where.
  Sample(const CostTable &Table, const Column &Costs, const Scope &Where,
         unsigned MaxSize, size_t Rivals);

  /// The cases that still have to be measured under some layout up to \p Last.
  std::vector<uint32_t> pending(unsigned Last) const;

  /// \p Known, the evidence of layout 0, with its change replaced by an
  /// estimate for each layout from 1 to \p Last. None may be pending.
  Evidence repeated(Evidence Known, unsigned Last) const;

private:
  struct Member {
    uint32_t Case;
    /// How many times its own cost the case stands for.
    double Weight;
  };

  /// Weighted, for layouts 0 to \p Last. A case that could not be repeated has
  /// its first change throughout.
  std::vector<double> changes(const Member &Each, unsigned Last) const;
  /// Takes from the drawn cases' changes what is proportional to their costs.
  void removeUniformPart(std::vector<double> &Changes) const;
  /// How much of the differences between cases under layout 0 shows again: 1 if
  /// they are real, 0 if they are noise. Sets the sampling error of \p Known.
  double fitPersistence(unsigned Last, Evidence &Known) const;

  const CostTable &Table;
  const Column &Costs;
  /// The cases that stand for themselves, and those that stand for the rest.
  std::vector<Member> Certain;
  std::vector<Member> Drawn;
  /// The rest under layout 0, drawn or not.
  double RestCost = 0;
  double RestChange = 0;
};

} // namespace regbench::analysis

#endif
