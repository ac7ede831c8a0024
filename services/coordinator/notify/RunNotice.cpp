#include "services/coordinator/notify/RunNotice.h"

#include "services/coordinator/api/Queries.h"
#include "services/render/Words.h"
#include "support/Bytes.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench {

std::string describeProgress(const v1::Run &Run) {
  switch (Run.phase()) {
  case v1::RUN_PHASE_QUEUED:
    return "Queued.";
  case v1::RUN_PHASE_BUILDING:
    return "Building both compilers.";
  case v1::RUN_PHASE_REPEATING:
    return "Repeating cases under other layouts, or executing programs.";
  case v1::RUN_PHASE_CONFIRMING:
    return "Timing natively.";
  default:
    break;
  }
  const v1::Progress &Progress = Run.progress();
  const uint64_t QuarterCount =
      4 * Progress.done() / std::max<uint64_t>(Progress.total(), 1);
  return QuarterCount ? "Measuring, " + utostr(25 * QuarterCount) + "% done."
                      : "Measuring.";
}

Expected<cli::Summary> createRunNotice(Backend &Shared, const v1::Run &Run) {
  if (Run.state() == v1::RUN_STATE_SUCCEEDED)
    return summarizeRun(Shared, Run);
  const std::string Number = cli::runNumber(Run.name()).str();
  const std::string Sides = cli::describeSides(Run.submission());
  cli::Summary Notice;
  if (!Run.has_end_time()) {
    Notice.Title = "Run " + Number + ": " + Sides;
    Notice.Answer = {
        {describeProgress(Run) + (Run.has_answer() ? " Early answer:" : "")}};
    for (const v1::SummaryLine &Line : Run.answer().lines())
      Notice.Answer.push_back({Line.text(), cli::Tone(Line.tone())});
    return Notice;
  }
  Notice.Title =
      "Run " + Number +
      (Run.state() == v1::RUN_STATE_FAILED ? " failed: " : " was cancelled: ") +
      Sides;
  if (!Run.error().empty())
    Notice.Answer = {{StringRef(Run.error()).split('\n').first.str()}};
  return Notice;
}

std::string truncateText(StringRef Text, size_t MaxBytes) {
  std::string Result = toText(Text);
  if (Result.size() <= MaxBytes)
    return Result;
  size_t Size = MaxBytes - 3;
  while (Size && (Result[Size] & 0xc0) == 0x80)
    --Size;
  Result.resize(Size);
  return Result + "...";
}

} // namespace regbench
