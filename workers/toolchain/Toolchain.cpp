#include "workers/toolchain/Toolchain.h"

#include "support/Error.h"
#include "support/Targets.h"
#include "workers/toolchain/BuildRequests.h"
#include "workers/toolchain/BuiltCompilers.h"
#include "workers/toolchain/PassNames.h"
#include "workers/toolchain/PrebuiltCompilers.h"
#include "workers/toolchain/baseline/PackageBaseline.h"
#include "workers/toolchain/cache/Delegation.h"
#include "workers/toolchain/source/Sources.h"

using namespace llvm;

namespace regbench {

using namespace toolchain;

static Expected<Toolchain> obtainPrebuilt(const v1::Submission &Submission,
                                          const ToolchainOptions &Given,
                                          const std::stop_token &Stop) {
  ASSIGN_OR_RETURN(const auto Targets,
                   canonicalTargets(to_vector(Submission.targets())));
  ASSIGN_OR_RETURN(const ToolchainOptions Options, resolveDirectory(Given));
  std::optional<SourcePair> Sources;
  if (!Submission.source().repository().empty()) {
    ASSIGN_OR_RETURN(Sources,
                     obtainSources(Submission.source(), Options, Stop));
  }
  ASSIGN_OR_RETURN(Toolchain Result,
                   adoptCompilers(Submission.prebuilt(), Targets, Options));
  Result.Sources = std::move(Sources);
  return Result;
}

static Expected<Toolchain> obtainBuilt(const v1::Submission &Submission,
                                       const ToolchainOptions &Options,
                                       const BuildProgress &Progress,
                                       const std::stop_token &Stop) {
  std::string AppliedToCommit = Options.Planned.applied_to_commit();
  ASSIGN_OR_RETURN(
      const PairRequest Request,
      createPairRequest(Submission, Options, AppliedToCommit, Stop));
  Expected<Toolchain> Result =
      buildCompilers(Request, !Submission.no_assertions(), Progress, Stop);
  if (!Result)
    return handleErrors(
        Result.takeError(), [&](std::unique_ptr<BuildDelegated> Delegated) {
          Delegated->Request.set_applied_to_commit(AppliedToCommit);
          return Error(std::move(Delegated));
        });
  Result->Info.set_applied_to_commit(AppliedToCommit);
  Result->Sources = Request.Sources;
  return Result;
}

Expected<Toolchain> obtainToolchain(const v1::Submission &Submission,
                                    const ToolchainOptions &Options,
                                    const BuildProgress &Progress,
                                    const std::stop_token &Stop) {
  ASSIGN_OR_RETURN(Toolchain Result,
                   Submission.has_prebuilt()
                       ? obtainPrebuilt(Submission, Options, Stop)
                       : obtainBuilt(Submission, Options, Progress, Stop));
  *Result.Info.mutable_base() = Result.Timed.Base->info();
  *Result.Info.mutable_head() = Result.Timed.Head->info();
  if (Result.Sources) {
    ASSIGN_OR_RETURN(Result.Aliases,
                     findPassAliases(*Result.Sources, Cache(Options.Folder)));
  }
  return Result;
}

Expected<std::string> executeBuildTask(const v1::Submission &Submission,
                                       const v1::BuildTask &Task,
                                       const ToolchainOptions &Given,
                                       const std::stop_token &Stop) {
  ToolchainOptions Options = Given;
  Options.Planned.set_kind(v1::BUILD_KIND_OVERLAY);
  std::string AppliedToCommit = Task.request().applied_to_commit();
  ASSIGN_OR_RETURN(
      const PairRequest Request,
      createPairRequest(Submission, Options, AppliedToCommit, Stop));
  ASSIGN_OR_RETURN(Workspace Work,
                   Workspace::open(Request.Options, Request.Host, {}, Stop));
  return runDelegatedActions(Work, Request.Sources, Task);
}

Expected<std::vector<v1::BaselineInfo>>
buildBaselines(const v1::Submission &Submission,
               const ToolchainOptions &Options, const BuildProgress &Progress,
               const std::stop_token &Stop) {
  std::string AppliedToCommit;
  ASSIGN_OR_RETURN(
      PairRequest Request,
      createPairRequest(Submission, Options, AppliedToCommit, Stop));
  std::vector<v1::BaselineInfo> Baselines;
  ASSIGN_OR_RETURN(const Snapshot Base,
                   Snapshot::read(Request.Sources.Base, v1::SIDE_BASE));
  if (matchesRelease(Base.Version))
    return Baselines;
  for (const Instrumentation Added :
       {Instrumentation::None, Instrumentation::Assertions}) {
    if ((Request.Added = Added) == Instrumentation::Assertions &&
        Submission.no_assertions())
      break;
    RETURN_IF_ERROR(withBuildSession(
        Request, Progress, Stop, [&](BuildSession &Session) -> Error {
          RETURN_IF_ERROR(
              Session.Build.compile(Session.Base, Llc.str(), Session.Linked, {})
                  .takeError());
          Baselines.push_back(Session.Reused.getInfo());
          return Error::success();
        }));
  }
  return Baselines;
}

} // namespace regbench
