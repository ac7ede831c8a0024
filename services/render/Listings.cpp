#include "services/render/Listings.h"

#include "services/render/Terminal.h"
#include "services/render/Words.h"
#include "support/DiffKinds.h"

#include "llvm/ADT/StringExtras.h"

#include <ctime>

using namespace llvm;

namespace regbench::cli {
namespace {

Line stateOf(const v1::Run &Run, bool Idle) {
  switch (Run.state()) {
  case v1::RUN_STATE_SUCCEEDED:
    return {"finished", Tone::Good};
  case v1::RUN_STATE_FAILED:
    return {"failed", Tone::Bad};
  case v1::RUN_STATE_CANCELLED:
    return {"cancelled", Tone::Quiet};
  default:
    break;
  }
  const v1::Progress &Progress = Run.progress();
  std::string Text = Idle                                     ? "interrupted"
                     : Run.state() == v1::RUN_STATE_QUEUED    ? "queued"
                     : Run.state() == v1::RUN_STATE_PREPARING ? "preparing"
                                                              : "measuring";
  if (Progress.total())
    Text += " " + utostr(100 * Progress.done() / Progress.total()) + "%";
  return {Text, Tone::Warning};
}

void describeCheck(TerminalWriter &Out, const v1::TestCheck &Check) {
  if (Check.status() == v1::CHECK_STATUS_PASSES)
    Out.line("The test's checks still pass.");
  else if (Check.status() == v1::CHECK_STATUS_FAILS_ON_BASE_TOO)
    Out.line("The test's checks fail on the base too.");
  else if (Check.status() == v1::CHECK_STATUS_FAILS)
    Out.line("The test now fails; " +
                 (Check.update_script().empty()
                      ? "its checks are written by hand."
                      : Check.update_script() + " regenerates its checks."),
             Tone::Warning);
}

} // namespace

bool hasEnded(const v1::Run &Run) {
  return Run.state() == v1::RUN_STATE_SUCCEEDED ||
         Run.state() == v1::RUN_STATE_FAILED ||
         Run.state() == v1::RUN_STATE_CANCELLED;
}

std::string describeWaitReason(v1::WaitReason Reason) {
  switch (Reason) {
  case v1::WAIT_REASON_NO_WORKER:
    return "waiting for a worker; none is connected";
  case v1::WAIT_REASON_WORKERS_BUSY:
    return "waiting for a free worker";
  case v1::WAIT_REASON_ENVIRONMENT:
    return "waiting for a worker with the plan's environment, or to be "
           "prepared again";
  default:
    return "";
  }
}

Row rowOf(const v1::Run &Run, bool Idle) {
  const Line State = stateOf(Run, Idle);
  const double Age = std::time(nullptr) - Run.create_time().seconds();
  constexpr double Day = 24 * 60 * 60;
  return {{runNumber(Run.name()).str(), State.Text,
           (Age < 2 * Day ? duration(Age) : counted(Age / Day, "day")) + " ago",
           describeSides(Run.submission())},
          State.Mood};
}

std::string renderRuns(ArrayRef<v1::Run> Runs, bool Idle, bool Color) {
  std::vector<Row> Rows;
  for (const v1::Run &Run : Runs)
    Rows.push_back(rowOf(Run, Idle));
  TerminalWriter Out(Color);
  Out.table({{"run"}, {"state"}, {"submitted"}, {"compares"}}, Rows);
  for (const v1::Run &Run : Runs) {
    const std::string Subject = "Run " + runNumber(Run.name()).str();
    if (!Idle && Run.wait_reason())
      Out.line(Subject + " is " + describeWaitReason(Run.wait_reason()) + ".");
    if (!Run.retry_cause().empty())
      Out.line(Subject + " has a task that failed on " + Run.retry_cause(),
               Tone::Warning);
  }
  return Out.text() +
         (Runs.size() == 1 ? printableLines(Runs.front().error()) : "");
}

std::string renderDiffList(ArrayRef<const v1::Diff *> Diffs, bool Color) {
  std::vector<Row> Rows;
  for (const v1::Diff *Diff : Diffs)
    Rows.push_back({{describe(Diff->kind()).Name.str(), Diff->target(),
                     Diff->case_name(), Diff->first_pass()},
                    toneOf(Diff->kind())});
  TerminalWriter Out(Color);
  Out.table({{"kind"}, {"target"}, {"case"}, {"first pass"}}, Rows);
  return Out.text();
}

std::string renderDiff(const v1::Diff &Diff, bool WithFirstPass, bool Color) {
  TerminalWriter Out(Color);
  Out.line(Diff.case_name() + " (" + Diff.target() +
               "): " + describe(Diff.kind()).Title.str(),
           Tone::Strong);
  if (!Diff.message().empty())
    Out.line(Diff.message(), toneOf(Diff.kind()));
  if (!Diff.first_pass().empty())
    Out.line("First pass: " + Diff.first_pass());
  describeCheck(Out, Diff.check());
  for (const v1::FunctionDiff &Function : Diff.functions()) {
    std::string Text =
        Function.function() + ": " + describe(Function.kind()).Title.str();
    for (const auto &[What, Names] :
         {std::pair("; gained ", &Function.units_gained()),
          std::pair("; lost ", &Function.units_lost()),
          std::pair("; ambiguous: ", &Function.ambiguous_registers())})
      if (!Names->empty())
        Text += What + join(*Names, ", ");
    Out.line(Text, Tone::Plain, 2);
  }
  if (!Diff.text().empty())
    Out.unifiedDiff(Diff.text());
  if (WithFirstPass && !Diff.first_pass_text().empty()) {
    Out.line("MIR after " + Diff.first_pass() + ":", Tone::Strong);
    Out.unifiedDiff(Diff.first_pass_text());
  }
  if (Diff.truncated())
    Out.line("This diff is cut; `regbench reproduce` gives both outputs whole.",
             Tone::Warning);
  return Out.text() + printableLines(Diff.stderr());
}

} // namespace regbench::cli
