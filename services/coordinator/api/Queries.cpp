#include "services/coordinator/api/Queries.h"

#include "services/coordinator/api/Listing.h"
#include "services/coordinator/api/Page.h"
#include "services/coordinator/store/History.h"
#include "services/coordinator/store/Workers.h"
#include "services/render/SummaryMessages.h"

using namespace llvm;

namespace regbench {

template <typename EnumT>
static Expected<std::vector<EnumT>>
parseEnumerators(const google::protobuf::RepeatedField<int> &Numbers) {
  const auto &Type = *google::protobuf::GetEnumDescriptor<EnumT>();
  std::vector<EnumT> Enumerators;
  for (const int Number : Numbers) {
    if (!Type.FindValueByNumber(Number))
      return inputError(Twine(Number) + " is not a " + Type.name());
    Enumerators.push_back(EnumT(Number));
  }
  return Enumerators;
}

Expected<v1::Run> getRun(Backend &Shared, StringRef Name) {
  ASSIGN_OR_RETURN(const RunId Id, parseRunName(Name));
  ASSIGN_OR_RETURN(v1::Run Run, describeRun(Shared.Db, Id));
  Run.set_report_uri(Shared.Options.pageOf(Run.name()));
  return Run;
}

Expected<bool> isRunPublic(Backend &Shared, StringRef Name) {
  ASSIGN_OR_RETURN(const RunId Id, parseRunName(Name));
  const RunFilter Filter{.OldestId = Id,
                         .NewestId = Id,
                         .OnlyPushed = true,
                         .Remotes = Shared.Options.Remotes};
  ASSIGN_OR_RETURN(const auto Runs, describeRuns(Shared.Db, Filter, 1));
  return !Runs.empty();
}

Error listRuns(Backend &Shared, bool OnlyPublic,
               const v1::ListRunsRequest &Request,
               v1::ListRunsResponse &Response) {
  ASSIGN_OR_RETURN(Page Current, Page::of(Request));
  RunFilter Filter{.NewestId =
                       Current.after() < 0 ? INT64_MAX : Current.after() - 1,
                   .Branch = Request.branch(),
                   .Submitter = Request.submitter(),
                   .OmitHistory = Request.omit_history(),
                   .OnlyPushed = OnlyPublic,
                   .Remotes = Shared.Options.Remotes};
  ASSIGN_OR_RETURN(Filter.States,
                   parseEnumerators<v1::RunState>(Request.states()));
  ASSIGN_OR_RETURN(Filter.Verdicts,
                   parseEnumerators<v1::RunVerdict>(Request.verdicts()));
  ASSIGN_OR_RETURN(auto Runs, describeRuns(Shared.Db, Filter, Current.limit()));
  for (v1::Run &Run : Runs) {
    Run.set_report_uri(Shared.Options.pageOf(Run.name()));
    if (!Current.add(cantFail(parseRunName(Run.name())), Run,
                     *Response.mutable_runs(), Response))
      break;
  }
  return Error::success();
}

Expected<v1::Report> getReport(Session &Db, StringRef Name) {
  ASSIGN_OR_RETURN(const RunId Id, parseRunName(Name));
  ASSIGN_OR_RETURN(const RunRecord Run, readRun(Db, Id));
  return readReport(Db, Run);
}

std::vector<std::string> getLocationFlags(const Backend &Shared) {
  return {"--coordinator", Shared.PublicAddress.get()};
}

Expected<cli::Summary> summarizeRun(Backend &Shared, const v1::Run &Run) {
  ASSIGN_OR_RETURN(const RunId Id, parseRunName(Run.name()));
  ASSIGN_OR_RETURN(v1::Report Report,
                   reportWithDiffs(Shared.Db, Id, cli::diffsToSummarize()));
  const bool IsAbandoned = Report.partial() && Run.has_end_time();
  if (IsAbandoned)
    Report.set_partial(false);
  cli::Summary Content = cli::summarize(Report, getLocationFlags(Shared));
  if (IsAbandoned)
    Content.Answer.push_back(
        {Run.state() == v1::RUN_STATE_CANCELLED
             ? "The run was cancelled after this early answer."
             : "The run failed after this early answer.",
         cli::Tone::Warning});
  return Content;
}

Expected<v1::Summary> getSummary(Backend &Shared, StringRef Name) {
  ASSIGN_OR_RETURN(const v1::Run Run, getRun(Shared, Name));
  ASSIGN_OR_RETURN(const cli::Summary Content, summarizeRun(Shared, Run));
  return cli::createSummaryMessage(Content);
}

Error listHistory(Session &Db, const v1::ListHistoryRequest &Request,
                  v1::ListHistoryResponse &Response) {
  constexpr int MaxPointCount = 10000;
  ASSIGN_OR_RETURN(Page Current, Page::of(Request, MaxPointCount));
  v1::Series Series;
  ASSIGN_OR_RETURN(*Series.mutable_target(), targetFilter(Request.target()));
  if (Series.target().empty() && !Request.pass().empty())
    return inputError("a pass has a series on each target; name one");
  if (Request.program().empty()
          ? Request.executed() || !Request.configuration().empty()
          : !Request.pass().empty())
    return inputError("configuration and executed require a program, and a "
                      "program excludes a pass");
  Series.set_pass(Request.pass());
  Series.set_program(Request.program());
  Series.set_configuration(Request.configuration());
  Series.set_executed(Request.executed());
  ASSIGN_OR_RETURN(auto Points,
                   selectHistory(Db, Series, Current.after(), Current.limit()));
  Current.addAll(std::move(Points), *Response.mutable_points(), Response);
  return Error::success();
}

Error listSteps(Session &Db, const v1::ListStepsRequest &Request,
                v1::ListStepsResponse &Response) {
  ASSIGN_OR_RETURN(Page Current, Page::of(Request));
  ASSIGN_OR_RETURN(auto Steps,
                   selectSteps(Db, Current.after(), Current.limit()));
  Current.addAll(std::move(Steps), *Response.mutable_steps(), Response);
  return Error::success();
}

Error listSeries(Backend &Shared, v1::ListSeriesResponse &Response) {
  ASSIGN_OR_RETURN(const auto Series, selectSeries(Shared.Db));
  Response.mutable_series()->Assign(Series.begin(), Series.end());
  if (!Shared.Options.Remotes.empty())
    Response.set_repository(Shared.Options.Remotes.front());
  return Error::success();
}

Error listWorkers(Session &Db, const v1::ListWorkersRequest &Request,
                  v1::ListWorkersResponse &Response) {
  ASSIGN_OR_RETURN(Page Current, Page::of(Request));
  ASSIGN_OR_RETURN(auto Workers,
                   selectWorkers(Db, Current.after(), Current.limit()));
  Current.addAll(std::move(Workers), *Response.mutable_workers(), Response);
  return Error::success();
}

} // namespace regbench
