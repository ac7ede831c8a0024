#include "services/coordinator/api/Listing.h"

#include "services/coordinator/api/Page.h"
#include "services/coordinator/runs/SubmissionChecks.h"
#include "services/coordinator/store/Results.h"
#include "services/coordinator/store/Runs.h"
#include "support/Bytes.h"

#include "support/Rows.h"
#include "support/Targets.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench {
namespace {

Expected<RunId> sourceOf(Session &Db, StringRef Name) {
  ASSIGN_OR_RETURN(const RunRecord Run, readWholeRun(Db, Name));
  return Run.Source;
}

} // namespace

Expected<std::string> targetFilter(StringRef Given) {
  return Given.empty() ? std::string() : canonicalTarget(Given);
}

Error listPasses(Session &Db, const v1::ListPassesRequest &Request,
                 v1::ListPassesResponse &Response) {
  ASSIGN_OR_RETURN(Page Filling, Page::of(Request));
  ASSIGN_OR_RETURN(const std::string Target, targetFilter(Request.target()));
  ASSIGN_OR_RETURN(const RunId Id, parseRunName(Request.parent()));
  ASSIGN_OR_RETURN(const RunRecord Run, readRun(Db, Id));
  ASSIGN_OR_RETURN(v1::Report Report, readReport(Db, Run));
  for (auto [Index, Pass] : enumerate(*Report.mutable_passes()))
    if (int64_t(Index) > Filling.after() &&
        (Target.empty() || Pass.target() == Target) &&
        (Request.verdicts().empty() ||
         is_contained(Request.verdicts(), Pass.verdict())) &&
        !Filling.add(Index, Pass, *Response.mutable_passes(), Response))
      break;
  return Error::success();
}

/// The cost of \p Pass, or of all that is in a total, under the first layout.
static v1::CaseCost costOf(const v1::ResultBatch &Batch,
                           const v1::CaseResult &Result, StringRef Pass) {
  v1::CaseCost Cost;
  for (const v1::Sample &Sample : Result.samples())
    for (const auto [Row, Base, Head] :
         zip(Result.rows(), Sample.base(), Sample.head()))
      if (const std::string &Name = Batch.row_names(Row);
          Sample.layout() == 0 &&
          (Pass.empty() ? Name != VerifierRow : Name == Pass)) {
        Cost.set_base(Cost.base() + Base);
        Cost.set_head(Cost.head() + Head);
      }
  return Cost;
}

Error listCases(Session &Db, RecentPlan &Plans,
                const v1::ListCasesRequest &Request,
                v1::ListCasesResponse &Response) {
  // A key is a task's id, followed by a position in its batch.
  constexpr int PositionBits = 16;
  ASSIGN_OR_RETURN(Page Filling, Page::of(Request));
  ASSIGN_OR_RETURN(const std::string Target, targetFilter(Request.target()));
  ASSIGN_OR_RETURN(const RunId Run, sourceOf(Db, Request.parent()));
  ASSIGN_OR_RETURN(const auto Plan, Plans.of(Db, Run));
  for (TaskId Next = Filling.after() >> PositionBits;;) {
    ASSIGN_OR_RETURN(const auto Measured, findNextMeasurement(Db, Run, Next));
    if (!Measured)
      break;
    const TaskId Task = *Measured;
    ASSIGN_OR_RETURN(const auto Stored, readResult(Db, Task));
    if (!Stored)
      break;
    Next = Task + 1;
    for (const auto [Position, Result] : enumerate(Stored->batch().results())) {
      // The run has been prepared again since Plan was read.
      if (Result.case_index() >= uint32_t(Plan->case_list().cases_size()))
        return Error::success();
      const v1::Case &Case = Plan->case_list().cases(Result.case_index());
      const int64_t Key = Task << PositionBits | Position;
      v1::CaseCost Cost = costOf(Stored->batch(), Result, Request.pass());
      Cost.set_case_name(Case.name());
      if (Key > Filling.after() && Cost.base() + Cost.head() > 0 &&
          (Target.empty() || Case.target() == Target) &&
          (Request.suites().empty() ||
           is_contained(Request.suites(), Case.suite())) &&
          !Filling.add(Key, Cost, *Response.mutable_cases(), Response))
        return Error::success();
    }
  }
  return Error::success();
}

Expected<v1::Report> reportWithDiffs(Session &Db, RunId Id,
                                     v1::ListDiffsRequest Wanted) {
  ASSIGN_OR_RETURN(const RunRecord Run, readRun(Db, Id));
  ASSIGN_OR_RETURN(v1::Report Report, readReport(Db, Run));
  if (Run.Pruned)
    return Report;
  Report.clear_diffs();
  Wanted.set_parent(runName(Id));
  Wanted.set_page_size(INT_MAX);
  do {
    v1::ListDiffsResponse Page;
    RETURN_IF_ERROR(listDiffs(Db, Wanted, Page));
    for (v1::Diff &Diff : *Page.mutable_diffs())
      *Report.add_diffs() = std::move(Diff);
    Wanted.set_page_token(Page.next_page_token());
  } while (!Wanted.page_token().empty());
  return Report;
}

Error listDiffs(Session &Db, const v1::ListDiffsRequest &Request,
                v1::ListDiffsResponse &Response) {
  ASSIGN_OR_RETURN(Page Filling, Page::of(Request));
  ASSIGN_OR_RETURN(const RunId Run, sourceOf(Db, Request.parent()));
  DiffQuery Query{.Run = Run,
                  .PathGlob = Request.path(),
                  .CaseName = Request.case_name(),
                  .SearchText = Request.search(),
                  .WithTexts = !Request.omit_texts(),
                  .AfterKey = Filling.after(),
                  .Limit = Filling.limit(),
                  .MaxBytes = 2 * MaxPageBytes,
                  .TotalCount = Filling.Total};
  for (const int Kind : Request.kinds()) {
    if (!v1::DiffKind_IsValid(Kind))
      return inputError("there is no diff kind " + Twine(Kind));
    Query.Kinds.push_back(v1::DiffKind(Kind));
  }
  ASSIGN_OR_RETURN(Query.Targets,
                   canonicalTargets(to_vector(Request.targets())));

  RETURN_IF_ERROR(checkGlob(Request.path()));
  ASSIGN_OR_RETURN(auto Diffs, selectDiffs(Db, Query));
  Response.set_total_size(Filling.Total = Query.TotalCount);
  Filling.addAll(std::move(Diffs), *Response.mutable_diffs(), Response);
  return Error::success();
}

Error listOmissions(Session &Db, const v1::ListOmissionsRequest &Request,
                    v1::ListOmissionsResponse &Response) {
  ASSIGN_OR_RETURN(Page Filling, Page::of(Request));
  ASSIGN_OR_RETURN(const RunId Run, sourceOf(Db, Request.parent()));
  ASSIGN_OR_RETURN(auto Omissions,
                   selectOmissions(Db, Run, Filling.after(), Filling.limit()));
  Filling.addAll(std::move(Omissions), *Response.mutable_omissions(), Response);
  return Error::success();
}

} // namespace regbench
