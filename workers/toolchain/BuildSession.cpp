#include "workers/toolchain/BuildSession.h"

#include "support/Error.h"
#include "support/Targets.h"
#include "workers/toolchain/Release.h"
#include "workers/toolchain/baseline/BuildDirectoryBaseline.h"
#include "workers/toolchain/baseline/CachedBaseline.h"
#include "workers/toolchain/baseline/PackageBaseline.h"

using namespace llvm;

namespace regbench::toolchain {

/// The usual targets are always configured, so that one run of CMake and one
/// object file serve every choice among them.
static Expected<std::vector<std::string>>
listConfiguredTargets(const PairRequest &Request, const Snapshot &Base,
                      const Snapshot &Head) {
  for (const Snapshot *Side : {&Base, &Head})
    for (const std::string &Target : Request.Targets)
      if (!Side->hasTarget(Target))
        return inputError(Side->Name + " has no target " + Target +
                          "; choose others with --targets");
  std::set<std::string> Configured(std::from_range, Request.Targets);
  for (const StringRef Target : defaultTargets())
    if (Base.hasTarget(Target) && Head.hasTarget(Target))
      Configured.insert(Target.str());
  return std::vector(std::from_range, Configured);
}

Error withBuildSession(const PairRequest &Request,
                       const BuildProgress &Progress,
                       const std::stop_token &Stop,
                       function_ref<Error(BuildSession &)> Body) {
  ASSIGN_OR_RETURN(Snapshot BaseFiles,
                   Snapshot::read(Request.Sources.Base, v1::SIDE_BASE));
  ASSIGN_OR_RETURN(Snapshot HeadFiles,
                   Snapshot::read(Request.Sources.Head, v1::SIDE_HEAD));
  Tree Base{std::move(BaseFiles)}, Head{std::move(HeadFiles)};
  ASSIGN_OR_RETURN(const auto Targets,
                   listConfiguredTargets(Request, Base.Files, Head.Files));
  std::optional<Snapshot> ReleaseFiles;
  if (!Request.UserBuild && matchesRelease(Base.Files.Version) &&
      matchesRelease(Head.Files.Version)) {
    ASSIGN_OR_RETURN(const SourceTree Source,
                     obtainReleaseSource(Progress, Stop));
    ASSIGN_OR_RETURN(ReleaseFiles,
                     Snapshot::read(Source, v1::SIDE_UNSPECIFIED));
  }

  ASSIGN_OR_RETURN(
      Workspace Work,
      Workspace::open(Request.Options, Request.Host, Progress, Stop));
  std::unique_ptr<Baseline> Reused;
  if (Request.UserBuild) {
    Reused = createBuildDirectoryBaseline(Work, Base.Files, *Request.UserBuild);
  } else if (ReleaseFiles) {
    Reused = createPackageBaseline(
        Work, std::move(*ReleaseFiles),
        createCMakeCommand(*Request.Host, Targets, /*Assertions=*/false));
    // An upstream base differs from the package by Debian's patches.
    Work.setSharedSnapshots({&Reused->getTree().Files, &Base.Files});
  } else {
    Reused = createCachedBaseline(
        Work, Base.Files, Request.BaseCommit,
        createCMakeCommand(*Request.Host, Targets,
                           Request.Added == Instrumentation::Assertions));
  }
  RETURN_IF_ERROR(Reused->open());
  for (Tree *Side : {&Base, &Head})
    RETURN_IF_ERROR(Reused->configureSide(*Side));

  Builder Build(Work, *Reused, Stop);
  BuildSession Session{Work, *Reused, Build,
                       Base, Head,    {std::from_range, Request.Targets}};
  Session.Linked.insert("");
  return handleErrors(Body(Session), [&](const StepError &Failed) -> Error {
    if (Failed.getCode() == v1::ERROR_CODE_HEAD_BUILD_FAILED)
      RETURN_IF_ERROR(Build.repeatStep(Base, Failed.Step));
    return createError(Failed.getCode(), Failed.message());
  });
}

} // namespace regbench::toolchain
