#include "services/cli/Following.h"

#include "services/cli/Progress.h"
#include "services/render/Listings.h"
#include "services/render/Summary.h"
#include "services/render/Words.h"
#include "support/Arguments.h"
#include "support/Error.h"
#include "workers/toolchain/baseline/BuildDirectory.h"

using namespace llvm;

namespace regbench::cli {

namespace {

/// A shorter build is not announced.
constexpr int64_t LongBuildSeconds = 60;
/// An overlay of six targets has fewer units.
constexpr uint32_t FullBuildUnitCount = 1000;

std::string describeBuild(const v1::Run &Run) {
  const v1::GitSource &Source = Run.submission().source();
  const v1::BuildEstimate &Estimate = Run.progress().build_estimate();
  return "the base is " + Source.base().label() + " at " +
         Source.base().commit().substr(0, 10) + ", and the head has " +
         counted(Source.commit_count(), "commit") + " on top; " +
         counted(Estimate.unit_count(), "unit") + " to compile, about " +
         duration(Estimate.duration().seconds());
}

/// Names a build directory that would shorten the build of a local \p Run.
std::optional<std::string> suggestBuildDirectory(const v1::Run &Run) {
  const std::string &Repository = Run.submission().source().repository();
  if (!Run.submission().build_directory().empty() ||
      !Repository.starts_with("/"))
    return std::nullopt;
  return toolchain::findBuildDirectory(Repository)
      .transform([](const Path &Directory) {
        return "to reuse the objects of your own build instead, add " +
               shellQuote({"--build-dir", Directory.string()});
      });
}

/// Shows the run's progress and its early answer until it ends.
Expected<v1::Run> follow(Client &Api, const v1::Run &Run,
                         function_ref<void(const v1::Run &)> OnUpdate) {
  if (hasEnded(Run))
    return Run;
  ProgressDisplay Display;
  bool Answered = false, BuildAnnounced = false, DirectorySuggested = false;
  std::string RetryCause;
  return Api.watch(Run.name(), [&](const v1::Run &Now) {
    if (OnUpdate)
      OnUpdate(Now);
    v1::Progress Progress = Now.progress();
    if (Now.wait_reason() && Now.wait_reason() != v1::WAIT_REASON_WORKERS_BUSY)
      Progress.set_activity(describeWaitReason(Now.wait_reason()));
    Display.update(Progress);
    if (Progress.build_estimate().duration().seconds() >= LongBuildSeconds &&
        !std::exchange(BuildAnnounced, true))
      Display.announce(describeBuild(Now));
    if (Progress.build_estimate().unit_count() >= FullBuildUnitCount &&
        !std::exchange(DirectorySuggested, true))
      if (const auto Suggestion = suggestBuildDirectory(Now))
        Display.announce(*Suggestion);
    if (!Now.retry_cause().empty() &&
        std::exchange(RetryCause, Now.retry_cause()) != Now.retry_cause())
      Display.announce("a task failed on " + RetryCause);
    if (!Now.has_report() || hasEnded(Now) || std::exchange(Answered, true))
      return;
    // Whatever keeps this from working ends the watch too.
    const auto Early = expectedToOptional(Api.report(Now.name()));
    if (Early && Early->partial())
      Display.announce("early answer, from " +
                       counted(Early->coverage().cases_run(), "case") + ". " +
                       timeAnswer(*Early).Text + " " +
                       outputAnswer(*Early).Text);
  });
}

} // namespace

Error createNoReportError(const v1::Run &Run) {
  if (Run.state() == v1::RUN_STATE_FAILED)
    return inputError(Run.error());
  return inputError("run " + runNumber(Run.name()) +
                    " was cancelled; submit it again for a report");
}

Expected<v1::Run> waitForSuccess(Client &Api, const v1::Run &Run,
                                 function_ref<void(const v1::Run &)> OnUpdate) {
  ASSIGN_OR_RETURN(v1::Run Ended, follow(Api, Run, OnUpdate));
  if (Ended.state() != v1::RUN_STATE_SUCCEEDED)
    return createNoReportError(Ended);
  return Ended;
}

} // namespace regbench::cli
