// Counts cases by what became of them.

#include "services/coordinator/analysis/Coverage.h"

#include "services/coordinator/analysis/Ordering.h"
#include "services/coordinator/analysis/Thresholds.h"
#include "support/SkipReasons.h"

#include "llvm/ADT/STLExtras.h"

namespace regbench::analysis {
namespace {

class ReasonTally {
public:
  void add(v1::SkipReason Reason, const std::string &CaseName) {
    v1::ReasonCount &Count = Counts[Reason];
    Count.set_skip_reason(Reason);
    Count.set_reason(describeSkipReason(Reason).str());
    Count.set_cases(Count.cases() + 1);
    if (Count.cases() <= MaxExamples)
      Count.add_example_cases(CaseName);
  }

  /// Most frequent first.
  void show(google::protobuf::RepeatedPtrField<v1::ReasonCount> &Into) const {
    for (const v1::ReasonCount &Count : llvm::make_second_range(Counts))
      *Into.Add() = Count;
    sortBy(Into, [](const auto &Count) { return -int64_t(Count.cases()); });
  }

private:
  std::map<v1::SkipReason, v1::ReasonCount> Counts;
};

} // namespace

void CoverageLog::add(const v1::CaseResult &Result) {
  // A case has a result for each round. These merge alike in any order.
  Entry &Own = Entries[Result.case_index()];
  Own.Answered = true;
  Own.Reused |= Result.base_reused() || Result.head_reused();
  Own.Unaffected |= Result.unaffected();
  Own.VariesOnBase |= Result.varies_on_base();
  Own.VariesOnHead |= Result.varies_on_head();
  Own.Checked |= Result.checked();
  Own.CheckFailsOnBase |= Result.check_fails_on_base();
  Own.NotRunReason = std::max(Own.NotRunReason, Result.not_run_code());
  Own.UntimedReason = std::max(Own.UntimedReason, Result.untimed_code());
}

v1::Coverage CoverageLog::summarize() const {
  v1::Coverage Result;
  ReasonTally NotApplicable, NotRun, Untimed;
  for (const v1::SkippedCase &Skipped : Table.cases().skipped())
    (Skipped.not_applicable() ? NotApplicable : NotRun)
        .add(Skipped.skip_reason(), Skipped.name());

  for (auto [Case, Own] : llvm::enumerate(Entries)) {
    if (!Own.Answered)
      continue;
    const std::string &Name = Table.cases().cases(Case).name();
    if (Table.isTimed(Case)) {
      Result.set_cases_timed(Result.cases_timed() + 1);
    } else if (Own.NotRunReason) {
      NotRun.add(Own.NotRunReason, Name);
      continue;
    } else {
      Untimed.add(Own.UntimedReason ? Own.UntimedReason
                                    : v1::SKIP_REASON_MISSING_LAYOUTS,
                  Name);
    }
    Result.set_cases_run(Result.cases_run() + 1);
    Result.set_cases_reused(Result.cases_reused() + Own.Reused);
    Result.set_cases_unaffected(Result.cases_unaffected() + Own.Unaffected);
    if (Own.VariesOnBase)
      Result.add_varies_on_base(Name);
    if (Own.VariesOnHead)
      Result.add_varies_on_head(Name);
    Result.set_cases_checked(Result.cases_checked() + Own.Checked);
    Result.set_cases_failing_check_on_base(
        Result.cases_failing_check_on_base() + Own.CheckFailsOnBase);
  }
  Result.set_cases_omitted(Table.cases().omitted_count());
  Result.set_cases_omitted_reaching(Table.cases().omitted_reaching_count());
  NotApplicable.show(*Result.mutable_not_applicable());
  NotRun.show(*Result.mutable_not_run());
  Untimed.show(*Result.mutable_untimed());
  return Result;
}

} // namespace regbench::analysis
