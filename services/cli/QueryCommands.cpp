// The commands that only ask the coordinator about runs and the queue.

#include "services/cli/Console.h"
#include "services/cli/Session.h"
#include "services/render/Listings.h"
#include "services/render/Render.h"
#include "services/render/Terminal.h"
#include "services/render/Words.h"
#include "support/Error.h"
#include "support/Process.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;

namespace regbench::cli {

Error showStatus(const RunAddress &Address, unsigned Most) {
  std::string Text;
  RETURN_IF_ERROR(
      withSession({.Where = Address.Where}, [&](Session &Open) -> Error {
        std::vector<v1::Run> Runs;
        if (Address.Run.empty()) {
          ASSIGN_OR_RETURN(Runs, Open.client().newestRuns(Most));
        } else {
          ASSIGN_OR_RETURN(Runs.emplace_back(),
                           Open.client().findRun(Address.Run));
        }
        Text = renderRuns(Runs, Open.isIdle(), outputHasColor());
        return Error::success();
      }));
  return writeOutput(Text);
}

Error showQueue(const Place &Where, bool AsJson) {
  return withSession({.Where = Where}, [&](Session &Open) -> Error {
    ASSIGN_OR_RETURN(const v1::Queue Queue, Open.client().queue());
    if (AsJson) {
      ASSIGN_OR_RETURN(const std::string Json, renderJson(Queue));
      return writeOutput(Json);
    }
    ASSIGN_OR_RETURN(const auto Workers, Open.client().workers());
    TerminalWriter Out(outputHasColor());
    Out.line(counted(Queue.unfinished_runs(), "unfinished run") + ", " +
             counted(Queue.queued_tasks(), "task") + " queued (about " +
             duration(Queue.queued_work().seconds()) + " on one core), " +
             counted(Queue.workers(), "worker") + ".");
    if (Queue.queued_tasks() && !Queue.workers())
      Out.line("The queued tasks are " +
                   describeWaitReason(v1::WAIT_REASON_NO_WORKER) + ".",
               Tone::Warning);
    else if (Queue.stranded_tasks())
      Out.line(counted(Queue.stranded_tasks(), "task") + " " +
                   describeWaitReason(v1::WAIT_REASON_ENVIRONMENT) + ".",
               Tone::Warning);
    std::vector<Row> Rows;
    for (const v1::Worker &Worker : Workers)
      Rows.push_back({{Worker.name(), utostr(Worker.leased_tasks())}});
    if (!Rows.empty())
      Out.table({{"worker"}, {"tasks", true}}, Rows, 2);
    return writeOutput(Out.text());
  });
}

Error cancelRun(const RunAddress &Address) {
  v1::Run After;
  RETURN_IF_ERROR(
      withRun(Address, [&](Session &Open, const v1::Run &Run) -> Error {
        ASSIGN_OR_RETURN(After, Open.client().cancel(Run.name()));
        return Error::success();
      }));
  return writeOutput(renderRuns(After, /*Idle=*/false, outputHasColor()));
}

Error showSkipped(const RunAddress &Address) {
  Repeated<v1::Omission> Omissions;
  RETURN_IF_ERROR(
      withRun(Address, [&](Session &Open, const v1::Run &Run) -> Error {
        ASSIGN_OR_RETURN(Omissions, Open.client().omissions(Run.name()));
        return Error::success();
      }));
  std::map<std::string, std::vector<const v1::Omission *>> ByReason;
  for (const v1::Omission &Case : Omissions)
    ByReason[(Case.ran() ? "Not timed: " : "Not run: ") + Case.reason()]
        .push_back(&Case);
  TerminalWriter Out(outputHasColor());
  for (const auto &[Reason, Cases] : ByReason) {
    Out.line(Reason + " (" + counted(Cases.size(), "case") + ")", Tone::Strong);
    for (const v1::Omission *Case : Cases)
      Out.line(Case->case_name() +
                   (Case->detail().empty() ? "" : "  " + Case->detail()),
               Tone::Plain, 2);
  }
  if (Omissions.empty())
    tell("no case was skipped");
  return writeOutput(Out.text());
}

} // namespace regbench::cli
