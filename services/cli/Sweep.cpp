// --sweep: one run for each value of a flag.

#include "services/cli/Commands.h"
#include "services/cli/Console.h"
#include "services/cli/Following.h"
#include "services/cli/Session.h"
#include "services/render/Listings.h"
#include "services/render/Render.h"
#include "services/render/SweepSummary.h"
#include "services/render/Words.h"
#include "support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <deque>

using namespace llvm;

namespace regbench::cli {

namespace {

constexpr size_t MaxValueCount = 64, MaxOpenRunCount = 8;

/// A point with no report for each value of \p List.
Expected<std::vector<SweepPoint>> parseValues(StringRef List) {
  std::vector<SweepPoint> Points;
  for (const StringRef Item : split(List, ',')) {
    const std::string Value = Item.trim().str();
    if (Value.empty() ||
        any_of(Points,
               [&](const SweepPoint &Point) { return Point.Value == Value; }) ||
        Points.size() == MaxValueCount)
      return inputError("give --sweep as FLAG=V1,V2,... with at most " +
                        Twine(MaxValueCount) +
                        " values, none empty or repeated");
    Points.push_back({Value});
  }
  return Points;
}

/// Sets the report of each of \p Points. The last head argument of \p Prepared
/// takes each value. Once the base's measurements are stored, later runs fill
/// the slots that earlier ones leave idle.
Error measurePoints(Session &Open, unsigned Jobs, Draft &Prepared,
                    const std::string &Flag,
                    MutableArrayRef<SweepPoint> Points) {
  // OnUpdate appends while an element is in use.
  std::deque<v1::Run> Runs;
  const auto SubmitUpTo = [&](size_t RunCount) -> Error {
    while (Runs.size() < std::min(RunCount, Points.size())) {
      const std::string Argument = Flag + "=" + Points[Runs.size()].Value;
      *Prepared.Submission.mutable_head_args()->rbegin() = Argument;
      ASSIGN_OR_RETURN(const v1::Run Run, Open.client().submit(Prepared));
      tell(Argument + " is run " + runNumber(Run.name()));
      Runs.push_back(Run);
      if (!hasEnded(Run))
        RETURN_IF_ERROR(Open.startWorker(Jobs, Run.name()));
    }
    return Error::success();
  };
  // The first round of tasks stores the base, and the next round has another
  // total.
  uint64_t FirstRoundTotal = 0;
  const auto OnUpdate = [&](const v1::Run &Latest) {
    if (Latest.state() != v1::RUN_STATE_MEASURING)
      return;
    if (!FirstRoundTotal)
      FirstRoundTotal = Latest.progress().total();
    // The loop below repeats a submission that fails, and returns its error.
    if (Latest.progress().total() != FirstRoundTotal)
      consumeError(SubmitUpTo(MaxOpenRunCount));
  };
  for (const auto &[Index, Point] : enumerate(Points)) {
    RETURN_IF_ERROR(SubmitUpTo(Index ? Index + MaxOpenRunCount : 1));
    const v1::Run &Run = Runs[Index];
    RETURN_IF_ERROR(waitForSuccess(Open.client(), Run, OnUpdate).takeError());
    ASSIGN_OR_RETURN(Point.Report, Open.client().report(Run.name()));
  }
  return Error::success();
}

Expected<std::string> renderSweep(const ReportOptions &Options,
                                  const std::string &Flag,
                                  ArrayRef<SweepPoint> Points) {
  if (Options.As == Format::Markdown)
    return renderMarkdown(summarizeSweep(Flag, Points));
  if (Options.As == Format::Text)
    return renderFullText(summarizeSweep(Flag, Points),
                          Options.Output.empty() && outputHasColor());
  std::vector<std::string> Items;
  for (const SweepPoint &Point : Points) {
    ASSIGN_OR_RETURN(const std::string Report, renderJson(Point.Report));
    Items.push_back(formatv("{{\"value\": {0}, \"report\": {1}}",
                            json::Value(Point.Value), Report));
  }
  return formatv("{{\"flag\": {0}, \"points\": [{1}]}\n", json::Value(Flag),
                 join(Items, ", "))
      .str();
}

} // namespace

CommandOutcome runSweep(const RunOptions &Options) {
  const auto [Name, List] = StringRef(Options.Sweep).split('=');
  const std::string Flag = "-" + Name.ltrim('-').str();
  ASSIGN_OR_RETURN(std::vector<SweepPoint> Points,
                   parseValues(Flag == "-" ? "" : List));
  if (Options.Report.As == Format::Html || !Options.Report.FailOn.empty())
    return inputError("a sweep has no HTML form and no --fail-on; use those "
                      "with `regbench report` on one of its runs");
  RETURN_IF_ERROR(checkOutputFile(Options.Report.Output));
  SubmissionOptions Selection = Options.Submission;
  Selection.State = Options.Where.State;
  Selection.HeadArgs.push_back(Options.Sweep);
  ASSIGN_OR_RETURN(Draft Prepared, draftSubmission(Selection));
  Prepared.Series.clear();
  for (const std::string &Note : Prepared.Notes)
    tell("note: " + Note);

  RETURN_IF_ERROR(withSession({.Where = Options.Where,
                               .ForNewRun = true,
                               .Metrics = Options.Metrics,
                               .MaxCacheBytes = Options.MaxCacheBytes},
                              [&](Session &Open) -> Error {
                                return measurePoints(Open, Options.Jobs,
                                                     Prepared, Flag, Points);
                              }));
  ASSIGN_OR_RETURN(const std::string Text,
                   renderSweep(Options.Report, Flag, Points));
  RETURN_IF_ERROR(writeOutput(Text, Options.Report.Output));
  return ExitCode::Success;
}

} // namespace regbench::cli
