#include "workers/toolchain/BuildRequests.h"

#include "support/Error.h"
#include "support/Targets.h"
#include "workers/toolchain/baseline/BuildOutputs.h"
#include "workers/toolchain/baseline/CachedBaseline.h"
#include "workers/toolchain/baseline/PackageBaseline.h"
#include "workers/toolchain/source/Sources.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench::toolchain {

/// The default targets, and each other target whose code or tests differ
/// between the sides of \p Sources and exists on both.
static Expected<std::vector<std::string>>
selectTargets(const SourcePair &Sources) {
  std::vector<std::string> Targets(defaultTargets().begin(),
                                   defaultTargets().end());
  ASSIGN_OR_RETURN(
      const std::string Known,
      Sources.Base.Repository.query({"ls-tree", "-z", "--name-only",
                                     Sources.Base.Tree + ":llvm/lib/Target"}));
  for (const std::string Directory :
       {":llvm/lib/Target", ":llvm/test/CodeGen"}) {
    ASSIGN_OR_RETURN(
        const std::string Edited,
        Sources.Base.Repository.query(
            {"diff-tree", "-z", "--name-only", "--diff-filter=M",
             Sources.Base.Tree + Directory, Sources.Head.Tree + Directory}));
    for (const StringRef Name : split(Edited, '\0'))
      if (const auto Target = expectedToOptional(canonicalTarget(Name));
          Target && !is_contained(Targets, *Target) &&
          is_contained(split(Known, '\0'), *Target))
        Targets.push_back(*Target);
  }
  return Targets;
}

/// Makes \p Directory the baseline of \p Request. Unless \p AreTargetsExplicit,
/// the targets are narrowed to those that it has.
static Error useBuildDirectory(const Path &Directory, bool AreTargetsExplicit,
                               PairRequest &Request) {
  if (sandboxIsEnabled())
    return inputError(
        "a service's workers cannot use a build directory; use `regbench run`");
  ASSIGN_OR_RETURN(BuildDirectory Opened, BuildDirectory::open(Directory));
  const auto IsAbsent = [&](const std::string &Target) {
    return !is_contained(Opened.getTargets(), Target);
  };
  if (const auto It = find_if(Request.Targets, IsAbsent);
      AreTargetsExplicit && It != Request.Targets.end())
    return inputError(Directory.string() + " is configured without " + *It +
                      "; choose from " + join(Opened.getTargets(), ", ") +
                      " with --targets");
  std::erase_if(Request.Targets, IsAbsent);
  if (Request.Targets.empty()) {
    ASSIGN_OR_RETURN(Request.Targets, canonicalTargets(Opened.getTargets()));
  }
  ASSIGN_OR_RETURN(Request.Host, Opened.deriveHost(*Request.Host));
  Request.UserBuild = std::make_shared<BuildOutputs>(std::move(Opened));
  return Error::success();
}

/// The commit of the nearest baseline that has the targets of \p Request. Empty
/// if there is none, or if the release serves the base.
static Expected<std::string> findNearestBaseline(const v1::GitSource &Source,
                                                 const PairRequest &Request,
                                                 const std::stop_token &Stop) {
  ASSIGN_OR_RETURN(const Snapshot Base,
                   Snapshot::read(Request.Sources.Base, v1::SIDE_BASE));
  if (matchesRelease(Base.Version))
    return "";
  auto Baselines = to_vector(Request.Options.Preparation.baselines());
  for (const ListedBaseline &Listed :
       listCachedBaselines(Cache(Request.Options.Folder), *Request.Host))
    Baselines.push_back(Listed.Info);
  std::set<std::string> Commits;
  for (const v1::BaselineInfo &Info : Baselines)
    if (!Info.commit().empty() && !Info.assertions() &&
        all_of(Request.Targets, [&](const std::string &Target) {
          return is_contained(Info.targets(), Target);
        }))
      Commits.insert(Info.commit());
  if (Commits.contains(Request.BaseCommit))
    return "";
  return findNearestCommit(Source, Request.Sources.Base, to_vector(Commits),
                           Request.Options, Stop);
}

Expected<ToolchainOptions> resolveDirectory(const ToolchainOptions &Given) {
  ToolchainOptions Options = Given;
  RETURN_IF_ERROR(createFolder(Given.Folder));
  std::error_code Code;
  Options.Folder = std::filesystem::canonical(Given.Folder, Code);
  if (Code)
    return systemError("open " + Given.Folder.string(), Code);
  return Options;
}

Expected<PairRequest> createPairRequest(const v1::Submission &Submission,
                                        const ToolchainOptions &Given,
                                        std::string &AppliedToCommit,
                                        const std::stop_token &Stop) {
  const v1::GitSource &Source = Submission.source();
  if (Source.repository().empty())
    return inputError("there is nothing to compare; give --repo, or --base-llc "
                      "and --head-llc");
  ASSIGN_OR_RETURN(const auto Targets,
                   canonicalTargets(to_vector(Submission.targets())));
  ASSIGN_OR_RETURN(const ToolchainOptions Options, resolveDirectory(Given));
  ASSIGN_OR_RETURN(SourcePair Sources, obtainSources(Source, Options, Stop));
  PairRequest Request{std::move(Sources), Targets, Options};
  ASSIGN_OR_RETURN(Request.Host, getHostToolchain());
  if (Source.base().patch_digest().empty())
    Request.BaseCommit = Source.base().commit();
  if (Targets.empty()) {
    ASSIGN_OR_RETURN(Request.Targets, selectTargets(Request.Sources));
  }

  if (!Submission.build_directory().empty()) {
    RETURN_IF_ERROR(useBuildDirectory(Submission.build_directory(),
                                      !Targets.empty(), Request));
  } else if (Submission.apply_to_baseline() && AppliedToCommit.empty() &&
             !Options.Planned.kind()) {
    ASSIGN_OR_RETURN(AppliedToCommit,
                     findNearestBaseline(Source, Request, Stop));
  }
  if (!AppliedToCommit.empty()) {
    ASSIGN_OR_RETURN(
        Request.Sources,
        applyToCommit(Source, Request.Sources, AppliedToCommit, Options, Stop));
    Request.BaseCommit = AppliedToCommit;
  }
  return Request;
}

} // namespace regbench::toolchain
