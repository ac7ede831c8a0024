#include "workers/agent/CaseExecutor.h"

#include "support/Bytes.h"
#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace std::chrono;

namespace regbench {

/// The head's limits: these multiples of the base's cost, above these floors.
constexpr unsigned TimeFactor = 20, MemoryFactor = 10;
constexpr seconds TimeFloor(3);
constexpr uint64_t MemoryFloor = uint64_t(1) << 30;
constexpr unsigned RerunTimeFactor = 10;

Limits computeLimits(microseconds CpuTime, uint64_t PeakBytes) {
  return {TimeFloor + TimeFactor * ceil<milliseconds>(CpuTime),
          MemoryFloor + MemoryFactor * PeakBytes};
}

Limits relaxLimits(const Limits &Limit) {
  return {RerunTimeFactor * Limit.CpuTime, Limit.MemoryBytes};
}

Expected<const StagedCase *> CaseExecutor::stageInput(v1::Side Version) {
  if (StagedVersion != Version) {
    StagedVersion = v1::SIDE_UNSPECIFIED;
    ASSIGN_OR_RETURN(const Path Llc, getSession().Compilers[Version]->llc(0));
    ASSIGN_OR_RETURN(Staged[Version],
                     Workbench.stage().stage(Case, Version, Llc));
    StagedVersion = Version;
  }
  return &Staged[Version];
}

std::vector<std::string> CaseExecutor::getArguments(v1::Side Side,
                                                    v1::Side Version) const {
  std::vector<std::string> Args = Staged[Version].Args;
  append_range(Args, getSession().Flags[Side]);
  return Args;
}

Expected<Execution> CaseExecutor::executeCase(const ExecutionRequest &Request) {
  BaseRunCache *Cache = getSession().BaseRuns.get();
  // The digest of a case covers only its common version.
  if (!Cache || !Request.AcceptsCachedRun || !Request.Args ||
      Request.Side != v1::SIDE_BASE || Request.Config != BuildConfig::Timed ||
      Request.InputVersion != getCommonVersion())
    return runCompiler(Request);
  const std::string Key = digestOfParts(
      {Case.digest(), utostr(Request.Layout), digestOfParts(*Request.Args)});
  if (std::optional<Execution> Cached = Cache->lookup(Key))
    return std::move(*Cached);
  ASSIGN_OR_RETURN(Execution Run, runCompiler(Request));
  Cache->insert(Key, Run);
  return Run;
}

Expected<Execution> CaseExecutor::runCompiler(const ExecutionRequest &Request) {
  if (Request.Side == v1::SIDE_BASE && Request.Config == BuildConfig::Checked &&
      getSession().BuildCheckedBase)
    RETURN_IF_ERROR(getSession().BuildCheckedBase(Stop));
  ASSIGN_OR_RETURN(const StagedCase *Input, stageInput(Request.InputVersion));
  ASSIGN_OR_RETURN(
      Probe * Llc,
      Workbench.probe(getSession().getCompiler(Request.Side, Request.Config),
                      Request.Layout, Request.ProfiledRow,
                      Request.SkipsRedundantVerification));
  ASSIGN_OR_RETURN(
      Execution Run,
      Llc->run({Request.Args ? *Request.Args
                             : getArguments(Request.Side, Request.InputVersion),
                Input->Environment, Workbench.folder(),
                Request.StdinFile.value_or(Input->StdinFile), Request.Layout,
                Request.Limit, Request.Native,
                Request.SkipsRedundantVerification, Case.target()},
               Stop));
  RETURN_IF_ERROR(Workbench.stage().verifyInputs());
  for (const std::string &Name : Input->OutputFiles) {
    if (std::optional<std::string> Content =
            expectedToOptional(readFile(Workbench.folder() / Name)))
      Run.Result.Files.push_back({Name, std::move(*Content)});
    RETURN_IF_ERROR(removeAll(Workbench.folder() / Name));
    if (is_contained(Input->InputFiles, Name))
      StagedVersion = v1::SIDE_UNSPECIFIED;
  }
  return Run;
}

Expected<Execution> CaseExecutor::executeHead(bool BaseSucceeded,
                                              const Limits &Limit,
                                              v1::Side &Version) {
  Version = getCommonVersion();
  ExecutionRequest Request{
      .Side = v1::SIDE_HEAD, .InputVersion = Version, .Limit = Limit};
  ASSIGN_OR_RETURN(Execution Run, executeCase(Request));
  if (!BaseSucceeded || Version == v1::SIDE_HEAD || Run.Result.succeeded() ||
      Run.Result.How != Ending::Exited)
    return Run;
  if (Error E = stageInput(v1::SIDE_HEAD).takeError()) {
    RETURN_IF_ERROR(handleErrors(std::move(E), [](const InputError &) {}));
    return Run;
  }
  Request.InputVersion = v1::SIDE_HEAD;
  ASSIGN_OR_RETURN(Execution OnHeadVersion, executeCase(Request));
  if (!OnHeadVersion.Result.succeeded())
    return Run;
  Version = v1::SIDE_HEAD;
  return OnHeadVersion;
}

Expected<v1::TestCheck> CaseExecutor::runTestCommands(v1::Side Version,
                                                      const Outcome &Result) {
  StagedVersion = v1::SIDE_UNSPECIFIED;
  ASSIGN_OR_RETURN(const Path Llc, getSession().Compilers[Version]->llc(0));
  return Workbench.stage().check(Case, Version, Llc, Result);
}

} // namespace regbench
