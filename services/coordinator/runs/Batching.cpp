#include "services/coordinator/runs/Batching.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <ranges>

using namespace llvm;

namespace regbench {
namespace {

// Batches are as long as they may be while the work still makes this many.
constexpr int64_t WantedBatches = 64;
constexpr int64_t MinBatchMillis = 50;
constexpr int64_t MaxBatchMillis = 2500;
constexpr int MaxBatchCases = 250;
constexpr int64_t EarlyReportMillis = 30000;
/// Several times the cost of linking a layout.
constexpr int64_t RepeatBatchMillis = 15000;
constexpr int SplitParts = 8;

std::vector<uint32_t> sortByTarget(const v1::Plan &Plan,
                                   std::vector<uint32_t> Cases) {
  const auto &All = Plan.case_list().cases();
  sort(Cases, [&](uint32_t A, uint32_t B) {
    return std::tie(All[A].target(), A) < std::tie(All[B].target(), B);
  });
  return Cases;
}

void addCase(QueuedTask &Task, uint32_t Index, const v1::Case &Case) {
  *Task.Spec.add_cases() = Case;
  Task.Spec.mutable_measure()->add_case_indexes(Index);
  Task.Millis += costOf(Case, Task.Spec.measure().layouts_size());
}

} // namespace

int64_t costOf(const v1::Case &Case, size_t Layouts) {
  return std::max<int64_t>(Case.estimated_millis(), 1) * 2 * Layouts;
}

int64_t totalMillis(ArrayRef<QueuedTask> Tasks) {
  int64_t Total = 0;
  for (const QueuedTask &Task : Tasks)
    Total += Task.Millis;
  return Total;
}

std::vector<QueuedTask> makeBatches(const v1::Plan &Plan,
                                    ArrayRef<uint32_t> Cases,
                                    ArrayRef<uint32_t> Layouts) {
  const auto &All = Plan.case_list().cases();
  const std::vector<uint32_t> Order = sortByTarget(Plan, Cases);
  int64_t Total = 0;
  for (const uint32_t Index : Order)
    Total += costOf(All[Index], Layouts.size());
  const int64_t Budget =
      std::clamp(Total / WantedBatches, MinBatchMillis, MaxBatchMillis);

  QueuedTask Empty = taskOf(Plan);
  Empty.Spec.mutable_measure()->mutable_layouts()->Add(Layouts.begin(),
                                                       Layouts.end());
  std::vector<QueuedTask> Tasks;
  for (const uint32_t Index : Order) {
    const v1::Case &Case = All[Index];
    if (Tasks.empty() || Tasks.back().Spec.cases(0).target() != Case.target() ||
        Tasks.back().Spec.cases_size() == MaxBatchCases ||
        Tasks.back().Millis + costOf(Case, Layouts.size()) > Budget)
      Tasks.push_back(Empty);
    addCase(Tasks.back(), Index, Case);
  }
  // Cases that are over the budget by themselves go first.
  stable_sort(Tasks, [&](const QueuedTask &A, const QueuedTask &B) {
    return std::max(A.Millis, Budget) > std::max(B.Millis, Budget);
  });
  return Tasks;
}

std::vector<QueuedTask> makeRepeatBatches(
    const v1::Plan &Plan,
    const std::map<uint32_t, std::vector<uint32_t>> &CasesByLayout) {
  const auto &All = Plan.case_list().cases();
  // Tasks that start together have different layouts, so none waits for
  // another's link.
  std::map<std::pair<int, uint32_t>, QueuedTask> TasksByIndexAndLayout;
  for (const auto &[Layout, Cases] : CasesByLayout) {
    QueuedTask *Task = nullptr;
    int TaskCount = 0;
    for (const uint32_t Index : sortByTarget(Plan, Cases)) {
      if (!Task || Task->Spec.cases_size() == MaxBatchCases ||
          Task->Millis + costOf(All[Index], 1) > RepeatBatchMillis) {
        Task = &(TasksByIndexAndLayout[{TaskCount++, Layout}] = taskOf(Plan));
        Task->Spec.mutable_measure()->add_layouts(Layout);
      }
      addCase(*Task, Index, All[Index]);
    }
  }
  return {std::from_range,
          TasksByIndexAndLayout | std::views::values | std::views::as_rvalue};
}

std::vector<QueuedTask> firstBatches(const v1::Plan &Plan, uint32_t Layouts) {
  std::vector<uint32_t> Sample, Rest;
  for (const auto &[Index, Case] : enumerate(Plan.case_list().cases()))
    if (!Case.executes())
      (Case.sample() ? Sample : Rest).push_back(Index);
  const auto Numbers = to_vector(seq<uint32_t>(std::max(Layouts, 1U)));
  std::vector<QueuedTask> Tasks = makeBatches(Plan, Sample, Numbers);
  std::vector<QueuedTask> Later = makeBatches(Plan, Rest, Numbers);
  if (totalMillis(Later) >= EarlyReportMillis)
    for (QueuedTask &Task : Tasks)
      Task.Urgency = Priority::Sample;
  std::move(Later.begin(), Later.end(), std::back_inserter(Tasks));
  return Tasks;
}

std::vector<QueuedTask> splitBatch(const QueuedTask &Task) {
  QueuedTask Empty{.Spec = Task.Spec, .Urgency = Task.Urgency};
  Empty.Spec.clear_cases();
  Empty.Spec.mutable_measure()->clear_case_indexes();
  const int Count = Task.Spec.cases_size();
  const int PartCount = std::min(Count, SplitParts);
  std::vector<QueuedTask> Parts(PartCount, Empty);
  for (int I = 0; I < Count; ++I)
    addCase(Parts[I * PartCount / Count], Task.Spec.measure().case_indexes(I),
            Task.Spec.cases(I));
  return Parts;
}

} // namespace regbench
