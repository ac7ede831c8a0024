#include "services/coordinator/runs/ResultChecks.h"

#include "services/coordinator/store/Results.h"
#include "support/Bytes.h"
#include "support/DiffKinds.h"
#include "support/Error.h"
#include "support/FileSets.h"
#include "support/Files.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

#include <cmath>
#include <map>

using namespace llvm;

namespace regbench {
namespace {

constexpr int MaxCases = 1000000;
constexpr int MaxRows = 10000;
// Names are keys of indexes, whose entries PostgreSQL limits to 2,704 bytes.
constexpr size_t MaxResultNameBytes = 2000;
constexpr size_t MaxTargetBytes = 100;
/// An answer has to fit in one gRPC message.
constexpr size_t MaxAnswerBytes = 3 << 20;
constexpr size_t MaxDiffBytes = 32 << 20;
// Days of work. Sums of costs stay exact far beyond it.
constexpr uint64_t MaxCost = uint64_t(1) << 50;

bool isName(StringRef Name, size_t MaxBytes = MaxResultNameBytes) {
  return !Name.empty() && Name.size() <= MaxBytes && !Name.contains('\0');
}

Error require(bool Holds, const Twine &Otherwise) {
  return Holds ? Error::success() : inputError(Otherwise);
}

Error checkPlan(const v1::Plan &Plan) {
  RETURN_IF_ERROR(require(isName(Plan.environment().digest()) &&
                              isName(Plan.toolchain().base().digest()) &&
                              isName(Plan.toolchain().head().digest()),
                          "the plan lacks the digest of its environment or of "
                          "a compiler"));
  const v1::CaseList &List = Plan.case_list();
  RETURN_IF_ERROR(require(List.cases_size() + List.skipped_size() <= MaxCases,
                          "the plan has over " + Twine(MaxCases) + " cases"));
  StringSet<> Names;
  for (const v1::Case &Case : List.cases()) {
    RETURN_IF_ERROR(
        require(isName(Case.name()) && isName(Case.target(), MaxTargetBytes),
                "a case's name or target is missing or too long"));
    RETURN_IF_ERROR(require(Names.insert(Case.name()).second,
                            "two cases are named " + Case.name()));
  }
  return Error::success();
}

Error checkCosts(const v1::MeasureTask &Task, const v1::Case &Case,
                 int RowCount, const v1::CaseResult &Result) {
  BitVector Seen(RowCount);
  for (const uint32_t Row : Result.rows()) {
    if (Row >= Seen.size() || Seen[Row])
      return inputError("a row is unknown or repeated");
    Seen.set(Row);
  }
  RETURN_IF_ERROR(
      require(all_of(Result.changed_rows(),
                     [&](uint32_t Row) { return Row < Seen.size(); }),
              "a row is unknown"));
  RETURN_IF_ERROR(require(!Case.executes() || Result.not_run_code() ||
                              Result.has_diff() ||
                              Result.executed_instructions().base(),
                          "a program has no outcome"));
  if (Result.untimed_code() || Result.not_run_code() || Case.executes())
    return require(Result.samples().empty(), "an untimed case has samples");
  SmallVector<uint32_t> Layouts;
  const auto IsSane = [](uint64_t Cost) { return Cost <= MaxCost; };
  for (const v1::Sample &Sample : Result.samples()) {
    Layouts.push_back(Sample.layout());
    RETURN_IF_ERROR(require(Sample.base_size() == Result.rows_size() &&
                                Sample.head_size() == Result.rows_size(),
                            "a sample does not have one cost for each row"));
    RETURN_IF_ERROR(
        require(all_of(Sample.base(), IsSane) && all_of(Sample.head(), IsSane),
                "a cost is too large to be real"));
  }
  return require(std::ranges::is_permutation(Layouts, Task.layouts()),
                 "there is not one sample for each layout");
}

Error normalizeDiff(const v1::Case &Case, v1::Diff &Diff) {
  Diff.set_case_name(Case.name());
  Diff.set_file(Case.file());
  Diff.set_target(Case.target());
  RETURN_IF_ERROR(
      require(Diff.ByteSizeLong() <= MaxDiffBytes, "its diff is over 32 MiB"));
  return require(Diff.kind() != v1::DIFF_KIND_UNSPECIFIED &&
                     v1::DiffKind_IsValid(Diff.kind()),
                 "its diff has no known kind");
}

Error normalizeBatch(const v1::Task &Task, v1::ResultBatch &Batch) {
  RETURN_IF_ERROR(require(Batch.row_names_size() <= MaxRows, "too many rows"));
  StringSet<> Names;
  for (const std::string &Name : Batch.row_names())
    RETURN_IF_ERROR(require(isName(Name) && Names.insert(Name).second,
                            "a row's name is empty, too long or repeated"));
  RETURN_IF_ERROR(require(Batch.results_size() == Task.cases_size(),
                          "there is not one result for each case"));
  std::map<uint32_t, v1::CaseResult> ByIndex;
  for (v1::CaseResult &Result : *Batch.mutable_results())
    ByIndex[Result.case_index()].Swap(&Result);

  for (auto [Case, Index, Result] :
       zip_equal(Task.cases(), Task.measure().case_indexes(),
                 *Batch.mutable_results())) {
    RETURN_IF_ERROR(
        require(ByIndex.contains(Index), Case.name() + " has no result"));
    Result.Swap(&ByIndex[Index]);
    if (!isFirstMeasurement(Task) && !describe(Result.diff().kind()).IsFailure)
      Result.clear_diff();
    Error E = checkCosts(Task.measure(), Case, Batch.row_names_size(), Result);
    if (!E && Result.has_diff())
      E = normalizeDiff(Case, *Result.mutable_diff());
    if (E)
      return inputError(Case.name() + ": " + toString(std::move(E)));
  }
  return Error::success();
}

Error checkTiming(const v1::NativeTiming &Timing) {
  const auto IsTime = [](double Time) {
    return std::isfinite(Time) && Time >= 0;
  };
  return require(Timing.base_seconds_size() == Timing.head_seconds_size() &&
                     all_of(Timing.base_seconds(), IsTime) &&
                     all_of(Timing.head_seconds(), IsTime),
                 "the timing is not pairs of times");
}

} // namespace

bool isFirstMeasurement(const v1::Task &Task) {
  return is_contained(Task.measure().layouts(), 0U);
}

/// A worker may set only `permanent`, or a code that is newer than this
/// program.
static void normalizeFailure(v1::TaskFailure &Failure) {
  if (!Failure.code() || !v1::ErrorCode_IsValid(Failure.code()))
    Failure.set_code(Failure.permanent() ? v1::ERROR_CODE_INVALID_SUBMISSION
                                         : v1::ERROR_CODE_WORKER_FAILED);
  Failure.set_permanent(isSubmissionFault(Failure.code()));
}

Error normalize(const v1::Task &Task, v1::TaskResult &Result) {
  completeSkipReasons(Result);
  if (Result.has_failure()) {
    normalizeFailure(*Result.mutable_failure());
    return require(!Result.failure().message().empty(),
                   "the failure has no message");
  }
  if (Task.has_prepare() && Result.has_plan())
    return checkPlan(Result.plan());
  if (const v1::BuildRequest &Request = Result.build_request();
      Task.has_prepare() && Result.has_build_request())
    return require(isDigest(Request.batch_key()) &&
                       isDigest(Request.batch_digest()) &&
                       isName(Request.environment_digest()) &&
                       isName(Request.activity()) &&
                       !is_contained(Task.prepare().delegated_batch_keys(),
                                     Request.batch_key()),
                   "the build request is incomplete or repeated");
  if (Task.has_build() && Result.has_results_digest())
    return require(isDigest(Result.results_digest()),
                   "the build has no digest of its results");
  if (Task.has_measure() && Result.has_batch())
    return normalizeBatch(Task, *Result.mutable_batch());
  if (Task.has_confirm() && Result.has_timing())
    return checkTiming(Result.timing());
  if (Task.has_reproduce() && Result.has_reproduction())
    return checkPaths(Result.reproduction());
  if (const v1::Reduction &Reduced = Result.reduction();
      Task.has_reduce() && Result.has_reduction())
    return require((Reduced.state() == v1::REDUCTION_STATE_FINISHED ||
                    Reduced.state() == v1::REDUCTION_STATE_STOPPED) &&
                       Reduced.ByteSizeLong() <= MaxAnswerBytes,
                   "the reduction has not ended, or is over 3 MiB");
  RETURN_IF_ERROR(require(Result.explanation().ByteSizeLong() <= MaxAnswerBytes,
                          "the explanation is over 3 MiB"));
  return require(Task.has_explain() && Result.has_explanation(),
                 "it answers another kind of task");
}

} // namespace regbench
