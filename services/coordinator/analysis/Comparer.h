// Compares costs over scopes, and finds the repeats that would settle them.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_COMPARER_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_COMPARER_H

#include "services/coordinator/analysis/Analysis.h"
#include "services/coordinator/analysis/Scopes.h"
#include "services/coordinator/analysis/Verdicts.h"

#include <deque>

namespace regbench::analysis {

enum class Measure { Pass, Total, Geomean, Memory };

/// One cost over one scope.
struct Question {
  Measure What;
  const Scope *Where;
  /// Null unless it is about a pass.
  const Row *Pass;
  Evidence Known;
  Judgement Answer;
  /// The most layouts that any of its cases was measured under.
  unsigned Layouts;
  std::vector<v1::CaseCost> TopCases;
  /// Set if the report shows this one only where that one's verdict differs.
  const Question *Pooled = nullptr;
  /// Whether it waits for repeats.
  bool Pending = false;

  v1::Comparison describe() const;
};

class Comparer {
public:
  /// \p MayRepeat is false where the submission fixes the layouts.
  Comparer(const CostTable &Table, const Thresholds &Rules, bool MayRepeat);

  /// The result has its answer after settle(). \p Where and \p Pass have to
  /// outlive the comparer.
  Question &ask(Measure What, const Scope &Where);
  Question &ask(const Row &Pass, const Column &Costs, const Scope &Where);

  /// Answers every question as far as the measurements allow, and gives what
  /// has to be measured next.
  std::vector<Repeat> settle();

private:
  Question &pose(Measure What, const Scope &Where, const Row *Pass,
                 const Column &Costs);
  const Column &columnOf(Measure What) const;
  const Limits &limitsOf(Measure What) const;
  void answer(Question &Asked, size_t Comparisons) const;
  bool needsRepeats(const Question &Asked) const;
  /// Sets Question::Pending to whether there are \p Cases, and returns that.
  bool requestRepeats(Question &Asked, llvm::ArrayRef<uint32_t> Cases,
                      unsigned Last);
  /// False if \p Asked needs a sample, since its change is not exact.
  bool useExactChange(Question &Asked, const Column &Costs, size_t Comparisons);
  void useRepeats(Question &Asked, const Column &Costs, size_t Comparisons,
                  size_t Rivals);

  const CostTable &Table;
  const Thresholds &Rules;
  bool MayRepeat;
  /// For each case 1 and 1 + log(head / base), so that a geometric mean is
  /// judged as a sum is.
  Column LogRatios;
  std::deque<Question> Questions;
  /// The last layout that each case is wanted under.
  std::map<uint32_t, unsigned> Wanted;
};

} // namespace regbench::analysis

#endif
