#include "workers/toolchain/BuiltCompilers.h"

#include "support/Error.h"
#include "support/Parallel.h"
#include "workers/toolchain/AnnotatedUnits.h"
#include "workers/toolchain/CheckedCompilers.h"
#include "workers/toolchain/LinkedPair.h"
#include "workers/toolchain/PairBuild.h"
#include "workers/toolchain/Release.h"
#include "workers/toolchain/baseline/Tools.h"
#include "workers/toolchain/impact/Changes.h"

using namespace llvm;

namespace regbench::toolchain {

Expected<Toolchain> buildCompilers(const PairRequest &Request,
                                   bool WantsAssertions,
                                   const BuildProgress &Progress,
                                   const std::stop_token &Stop) {
  const ToolchainOptions &Options = Request.Options;
  Toolchain Result{.Tools = releaseTools()};
  v1::ToolchainInfo &Info = Result.Info;
  Info.set_build_digest(Options.Planned.build_digest());
  ASSIGN_OR_RETURN(
      const CompiledPair Pair,
      obtainPair(Request, *Info.mutable_build_digest(), Progress, Stop));
  const auto Base = std::make_shared<BuiltCompiler>(Request, Pair, Pair.Base);
  const auto Head = std::make_shared<BuiltCompiler>(Request, Pair, Pair.Head);
  Result.Timed = {Base, Head};
  // The timed compilers link while the checked head compiles.
  RETURN_IF_ERROR(runConcurrently(
      [&](const std::stop_token &Token) -> Error {
        PerSide<Path> Programs;
        ASSIGN_OR_RETURN(Programs.Base, Base->llc(0, Token));
        ASSIGN_OR_RETURN(Programs.Head, Head->llc(0, Token));
        // Objects that cannot be compared only mean that every case runs.
        if (Options.FindChanges)
          Result.Changes = expectedToOptional(findChanges(Pair, Programs,
                                                          Cache(Options.Folder),
                                                          Request.Host->Digest))
                               .value_or(CodeChanges());
        return Error::success();
      },
      [&](const std::stop_token &Token) {
        return addChecks(Request, Pair, WantsAssertions, Progress, Token,
                         Result);
      },
      Stop));
  Result.FindLines = std::bind_front(findFunctionLines, Request, Pair);
  Info.set_kind(v1::BUILD_KIND_OVERLAY);
  *Info.mutable_baseline() = Pair.Baseline;
  if (is_contained(
          {v1::BASELINE_KIND_CACHED, v1::BASELINE_KIND_BUILD_DIRECTORY},
          Pair.Baseline.kind())) {
    const auto Tools = std::make_shared<BaselineTools>(Request, Pair.Baseline);
    Result.Tools = Tools->getDirectory();
    Result.ProvideTool = std::bind_front(&BaselineTools::provideTool, Tools);
  }
  Info.set_layout_controlled(true);
  // AbsentTargets.o is not one of LLVM's units.
  Info.set_compiled_units(Pair.Head.Inputs.Objects.size() - 1);
  Info.set_total_units(Info.compiled_units() +
                       Pair.Head.Inputs.countBaselineUnits());
  if (Pair.Baseline.assertions())
    Info.set_assertion_units(Info.total_units());
  Info.set_recipe_digest(Pair.RecipeDigest);
  Info.mutable_targets()->Assign(Request.Targets.begin(),
                                 Request.Targets.end());
  return Result;
}

} // namespace regbench::toolchain
