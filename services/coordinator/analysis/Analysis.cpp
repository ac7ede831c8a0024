// Hands each result to the parts that need it, and assembles their answers.

#include "services/coordinator/analysis/Analysis.h"

#include "services/coordinator/analysis/ChangeCoverage.h"
#include "services/coordinator/analysis/CompileTime.h"
#include "services/coordinator/analysis/Counters.h"
#include "services/coordinator/analysis/Coverage.h"
#include "services/coordinator/analysis/Execution.h"
#include "services/coordinator/analysis/NativeTime.h"
#include "services/coordinator/analysis/Quality.h"
#include "support/DiffKinds.h"

#include "llvm/ADT/STLExtras.h"

namespace regbench {
namespace {

using namespace analysis;

/// Whether the result only adds counts to a case that has had its triage.
bool isRepeat(const v1::CaseResult &Result) {
  return !Result.samples().empty() &&
         llvm::none_of(Result.samples(), [](const v1::Sample &Sample) {
           return Sample.layout() == 0;
         });
}

class RunAnalysis final : public Analysis {
public:
  RunAnalysis(const v1::Submission &Submission, const v1::Plan &Plan)
      : Submission(Submission), Plan(Plan), Rules(thresholdsFor(Plan)),
        Costs(Plan.case_list(), std::max(Submission.layouts(), 1u)),
        Coverage(Costs), Changes(Plan), Programs(Costs),
        Executions(Plan.case_list()) {}

  void add(const v1::ResultBatch &Batch) override {
    Costs.add(Batch);
    Changes.add(Batch);
    for (const v1::CaseResult &Result : Batch.results()) {
      const v1::Case &Case = Plan.case_list().cases(Result.case_index());
      if (!Case.executes())
        Coverage.add(Result);
      if (isRepeat(Result))
        continue;
      Quality.add(Case.target(), Result);
      Counters.add(Case.target(), Result);
      Programs.add(Result);
      Executions.add(Result);
      if (!Result.has_diff())
        continue;
      // A repeat can add a failure to a case.
      const auto [Known, IsNew] =
          Diffs.try_emplace(Result.case_index(), Result.diff());
      const auto GetOrder = [](const v1::Diff &Diff) {
        return std::pair(rankOf(Diff.kind()), Diff.message());
      };
      if (GetOrder(Result.diff()) < GetOrder(Known->second))
        Known->second = Result.diff();
    }
  }

  void add(const v1::NativeTiming &Timing) override {
    if (!Native)
      Native.emplace();
    Native->MergeFrom(Timing);
  }

  FollowUp followUp() const override {
    v1::Report Unused;
    FollowUp Next = compareCosts(Costs, Rules, mayRepeat(), Unused);
    std::vector<uint32_t> Due =
        Executions.findDueCases(Submission.verify_all());
    if (Native || !Due.empty())
      Next.NativeCases.clear();
    if (!Due.empty())
      Next.Repeats.push_back({std::move(Due), {0}});
    return Next;
  }

  v1::Report report() const override {
    v1::Report Report;
    *Report.mutable_submission() = Submission;
    *Report.mutable_toolchain() = Plan.toolchain();
    *Report.mutable_environment() = Plan.environment();
    *Report.mutable_coverage() = Coverage.summarize();
    Report.mutable_coverage()->set_sample(Submission.quick());
    compareCosts(Costs, Rules, mayRepeat(), Report);
    if (Native)
      *Report.mutable_native_time() = compareNativeTime(*Native);
    summarizeDiffs(Diffs, Report);
    Quality.summarize(Diffs, Report);
    Counters.summarize(Report);
    Programs.summarize(Rules, Report);
    Executions.summarize(Report);
    updateProgramGeomeans(Report);
    Changes.summarize(Report);
    for (const std::string &Target : Submission.targets())
      if (llvm::none_of(Plan.case_list().cases(), [&](const v1::Case &Case) {
            return Case.target() == Target;
          }))
        Report.mutable_coverage()->add_targets_without_cases(Target);
    return Report;
  }

private:
  bool mayRepeat() const { return Submission.layouts() == 0; }

  v1::Submission Submission;
  const v1::Plan &Plan;
  Thresholds Rules;
  CostTable Costs;
  CoverageLog Coverage;
  ChangeCoverageLog Changes;
  ProgramLog Programs;
  ExecutionLog Executions;
  CounterSums Counters;
  QualitySums Quality;
  DiffsByCase Diffs;
  std::optional<v1::NativeTiming> Native;
};

} // namespace

std::unique_ptr<Analysis> Analysis::create(const v1::Submission &Submission,
                                           const v1::Plan &Plan) {
  return std::make_unique<RunAnalysis>(Submission, Plan);
}

} // namespace regbench
