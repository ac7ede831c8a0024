// Every field of CodeQuality but the count of functions is a metric.

#include "services/coordinator/analysis/Quality.h"

#include "services/coordinator/analysis/Thresholds.h"
#include "support/Verdicts.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

namespace regbench::analysis {
namespace {

using Field = google::protobuf::FieldDescriptor;

struct ChangedFunction {
  const v1::Diff *Case;
  const v1::FunctionDiff *Function;
};

} // namespace

static auto fields() {
  const auto *Type = v1::CodeQuality::descriptor();
  return llvm::map_range(llvm::index_range(0, Type->field_count()),
                         [Type](size_t Index) { return Type->field(Index); });
}

static uint64_t valueOf(const v1::CodeQuality &Quality, const Field *Metric) {
  return v1::CodeQuality::GetReflection()->GetUInt64(Quality, Metric);
}

void QualitySums::add(const std::string &Target, const v1::CaseResult &Result) {
  if (!Result.has_base_quality() || !Result.has_head_quality())
    return;
  v1::CodeQuality &Sum = Sums[Target];
  for (const Field *Metric : fields())
    v1::CodeQuality::GetReflection()->SetUInt64(
        &Sum, Metric,
        valueOf(Sum, Metric) + valueOf(Result.base_quality(), Metric));
}

/// Other instructions, or the same ones with other measures.
static bool hasChangedCode(const v1::FunctionDiff &Function) {
  if (!Function.has_base_quality() && !Function.has_head_quality())
    return false;
  return llvm::is_contained({v1::DIFF_KIND_CODEGEN, v1::DIFF_KIND_REORDERED,
                             v1::DIFF_KIND_RENAMED},
                            Function.kind()) ||
         llvm::any_of(fields(), [&](const Field *Metric) {
           return valueOf(Function.base_quality(), Metric) !=
                  valueOf(Function.head_quality(), Metric);
         });
}

static v1::QualityChange sumUp(llvm::ArrayRef<ChangedFunction> Changed,
                               const Field *Metric,
                               const v1::CodeQuality &All) {
  bool MoreIsBetter =
      Metric->number() == v1::CodeQuality::kOccupancyFieldNumber;
  v1::QualityChange Result;
  std::vector<std::pair<double, const ChangedFunction *>> Gains;
  for (const ChangedFunction &Each : Changed) {
    uint64_t Base = valueOf(Each.Function->base_quality(), Metric);
    uint64_t Head = valueOf(Each.Function->head_quality(), Metric);
    Result.set_base(Result.base() + Base);
    Result.set_head(Result.head() + Head);
    double Rise = double(Head) - double(Base);
    if (Rise != 0)
      Gains.emplace_back(MoreIsBetter ? Rise : -Rise, &Each);
  }
  llvm::sort(Gains);
  const auto Describe = [&](const ChangedFunction &Each) {
    v1::QualityChange::Outlier Outlier;
    Outlier.set_case_name(Each.Case->case_name());
    Outlier.set_function(Each.Function->function());
    Outlier.set_base(valueOf(Each.Function->base_quality(), Metric));
    Outlier.set_head(valueOf(Each.Function->head_quality(), Metric));
    return Outlier;
  };
  for (const auto &[Gain, Each] : llvm::ArrayRef(Gains).take_front(MaxExamples))
    *Result.add_outliers() = Describe(*Each);
  const auto Improved = llvm::ArrayRef(Gains).drop_while(
      [](const auto &Entry) { return Entry.first < 0; });
  for (const auto &[Gain, Each] :
       llvm::reverse(Improved.take_back(MaxExamples)))
    *Result.add_improvements() = Describe(*Each);
  Result.set_better_functions(Improved.size());
  Result.set_worse_functions(Gains.size() - Improved.size());

  Result.set_metric(Metric->name());
  Result.set_changed_functions(Changed.size());
  Result.set_all_functions(All.functions());
  double Rise = double(Result.head()) - double(Result.base());
  if (Result.base() > 0)
    Result.set_percent_of_changed(Rise / Result.base() / Percent);
  if (uint64_t Whole = valueOf(All, Metric);
      Whole && !isWeighted(Metric->name()))
    Result.set_percent_of_all(Rise / Whole / Percent);
  return Result;
}

void QualitySums::summarize(const DiffsByCase &Diffs,
                            v1::Report &Report) const {
  std::map<std::string, std::vector<ChangedFunction>> Changed;
  for (const v1::Diff &Diff : llvm::make_second_range(Diffs))
    for (const v1::FunctionDiff &Function : Diff.functions())
      if (hasChangedCode(Function))
        Changed[Diff.target()].push_back({&Diff, &Function});

  for (const auto &[Target, All] : Sums) {
    for (const Field *Metric : fields()) {
      if (Metric->number() == v1::CodeQuality::kFunctionsFieldNumber)
        continue;
      v1::QualityChange Change = sumUp(Changed[Target], Metric, All);
      Change.set_target(Target);
      if (!Change.outliers().empty())
        Report.mutable_quality()->Add(std::move(Change));
    }
  }
}

} // namespace regbench::analysis
