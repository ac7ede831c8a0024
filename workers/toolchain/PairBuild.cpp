#include "workers/toolchain/PairBuild.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "support/Targets.h"
#include "workers/toolchain/Builder.h"
#include "workers/toolchain/CheckedFlags.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"

#include <ranges>
#include <utility>

using namespace llvm;

namespace regbench::toolchain {

namespace {

/// Raise this when a change to the code gives other objects for the same trees.
constexpr StringLiteral BuildVersion = "6";

/// The mean CPU time of a unit, for estimates.
constexpr double SecondsPerPlainUnit = 5, SecondsPerPrecompiledUnit = 3;

void reportEstimate(const BuildProgress &Progress, const Workspace &Work,
                    size_t UnitCount, double SecondsPerUnit) {
  v1::BuildEstimate Estimate;
  Estimate.set_unit_count(UnitCount);
  Estimate.mutable_duration()->set_seconds(UnitCount * SecondsPerUnit /
                                           Work.jobs());
  Progress.OnEstimate(Estimate);
}

/// The compilations that the baseline and both sides still need.
Expected<size_t> countUncachedUnits(BuildSession &S, const UnitSet &Units) {
  Tree &Reference = S.Reused.getTree();
  ASSIGN_OR_RETURN(
      size_t UnitCount,
      S.Build.countUncachedUnits(
          Reference,
          S.Reused.findUnbuiltUnits(set_difference(
              listUnits(Reference.Programs[Llc.str()], S.Linked), Units))));
  for (Tree *Side : {&S.Base, &S.Head}) {
    ASSIGN_OR_RETURN(
        const UnitSet Overlay,
        S.Build.listOverlayUnits(*Side, Llc.str(), S.Linked, Units));
    // The base and the head share the units that neither affects.
    ASSIGN_OR_RETURN(
        const size_t Count,
        S.Build.countUncachedUnits(*Side, Side == &S.Head ? Overlay : Units));
    UnitCount += Count;
  }
  return UnitCount;
}

/// Inputs that name no triple need the host's target, so it is linked whenever
/// that takes no compiling.
Error addNativeTarget(BuildSession &S) {
  if (S.Reused.getInfo().kind() != v1::BASELINE_KIND_PACKAGE)
    return Error::success();
  const Scope Native = targetOfTriple(LLVM_HOST_TRIPLE).str();
  ASSIGN_OR_RETURN(const bool BaseIsFree,
                   S.Build.isTargetUnaffected(S.Base, Native));
  ASSIGN_OR_RETURN(const bool HeadIsFree,
                   S.Build.isTargetUnaffected(S.Head, Native));
  if (BaseIsFree && HeadIsFree)
    S.Linked.insert(Native);
  return Error::success();
}

/// Adds the units that only assertions affect, and changes the flags of \p
/// Units.
Error instrumentUnits(const PairRequest &Request, BuildSession &S,
                      const std::set<std::string> &EditedFiles,
                      UnitSet &Units) {
  const bool HasAssertions = Request.Added == Instrumentation::Assertions;
  const bool AddsAssertions = HasAssertions && !S.Reused.getInfo().assertions();
  for (Tree *Side : {&S.Base, &S.Head}) {
    if (AddsAssertions && Request.ChangesAssertions) {
      ASSIGN_OR_RETURN(UnitSet Readers,
                       S.Build.findReaders(*Side, S.Linked, EditedFiles));
      Units.merge(Readers);
    }
    for (const auto &[Object, Source] : Side->Programs[Llc.str()].Units)
      if (Request.ExtraSources.contains(Source.Source))
        Units.insert(Object);
  }
  for (Tree *Side : {&S.Base, &S.Head})
    for (auto &[Object, Source] : Side->Programs[Llc.str()].Units) {
      const bool IsEdited = EditedFiles.contains(Source.Source);
      if (!Units.contains(Object) || (!HasAssertions && !IsEdited))
        continue;
      addLineTables(Source, IsEdited, Request.Host->IsGcc);
      if (AddsAssertions)
        enableAssertions(Source);
    }
  return Error::success();
}

/// Compiles again, without assertions, each unit in which they would break the
/// ABI of the baseline. Gives the number of units that keep them.
Expected<size_t> revertIncompatibleUnits(BuildSession &S, Tree &Side,
                                         const UnitSet &Units,
                                         LinkInputs &Inputs) {
  size_t KeptCount = 0;
  for (const auto &[Object, Headers] : S.Build.listIncludes(Side, Units)) {
    Unit &Source = Side.Programs[Llc.str()].Units[Object];
    if (hasAssertionDependentLayout(Source.Source, Headers))
      Source.Args.emplace_back("-DNDEBUG");
    else
      ++KeptCount;
  }
  ASSIGN_OR_RETURN(Inputs, S.Build.compile(Side, Llc.str(), S.Linked, Units));
  return KeptCount;
}

/// Spares compiling the units that define dump() methods, which only a build
/// directory can lack.
Error addDumpStubs(BuildSession &S, Tree &Side, LinkInputs &Inputs) {
  if (S.Reused.getInfo().kind() != v1::BASELINE_KIND_BUILD_DIRECTORY)
    return Error::success();
  ASSIGN_OR_RETURN(const std::string Text,
                   createDumpStubs(Inputs.Objects, S.Work.cache()));
  return Text.empty() ? Error::success()
                      : S.Build.compileText(Side, Text)
                            .moveInto(Inputs.Objects["stubs/Dump.o"]);
}

Expected<CompiledPair> compileBoth(const PairRequest &Request, BuildSession &S,
                                   const BuildProgress &Progress) {
  RETURN_IF_ERROR(addNativeTarget(S));
  const Scopes &Linked = S.Linked;
  const bool Estimates = Progress.OnEstimate && !Request.OnlySide;
  // An exact count needs TableGen, which a first baseline takes minutes to
  // compile.
  if (Tree &Reference = S.Reused.getTree(); Estimates)
    reportEstimate(Progress, S.Work,
                   S.Build.countNewUnits(
                       Reference, S.Reused.findUnbuiltUnits(listUnits(
                                      Reference.Programs[Llc.str()], Linked))),
                   SecondsPerPrecompiledUnit);

  UnitSet Units;
  for (Tree *Side : {&S.Base, &S.Head}) {
    ASSIGN_OR_RETURN(UnitSet Affected,
                     S.Build.findAffectedUnits(*Side, Llc.str(), Linked));
    Units.merge(Affected);
  }
  const std::set<std::string> EditedFiles = S.listEditedFiles();
  const bool IsTimed = Request.Added == Instrumentation::None;
  if (!IsTimed)
    RETURN_IF_ERROR(instrumentUnits(Request, S, EditedFiles, Units));
  ASSIGN_OR_RETURN(const UnitSet Overlay,
                   S.Build.listOverlayUnits(S.Base, Llc.str(), Linked, Units));
  CompiledPair Pair{.UsesCommonHeaders =
                        Overlay.size() >= MinUnitsForPrecompiledHeaders};
  S.Build.configurePrecompiledHeaders(EditedFiles, Pair.UsesCommonHeaders);
  // Only a large overlay has units that other workers may have compiled.
  const bool SharesResults = IsTimed && Pair.UsesCommonHeaders;
  if (SharesResults)
    RETURN_IF_ERROR(S.Build.loadOfferedResults());
  if (Estimates) {
    ASSIGN_OR_RETURN(const size_t UnitCount, countUncachedUnits(S, Units));
    reportEstimate(Progress, S.Work, UnitCount,
                   UnitCount < MinUnitsForPrecompiledHeaders
                       ? SecondsPerPlainUnit
                       : SecondsPerPrecompiledUnit);
  }

  // The head goes first, as it is the likelier not to compile.
  for (auto [Side, Result] :
       {std::pair(&S.Head, &Pair.Head), std::pair(&S.Base, &Pair.Base)}) {
    if (Request.OnlySide && Request.OnlySide != Side->Files.Side)
      continue;
    Result->Version = Side->Files.Version.getAsString();
    ASSIGN_OR_RETURN(Result->Inputs,
                     S.Build.compile(*Side, Llc.str(), Linked, Units));
    if (S.Reused.getInfo().assertions()) {
      Result->AssertionUnitCount =
          Result->Inputs.Objects.size() + Result->Inputs.countBaselineUnits();
    } else if (Request.Added == Instrumentation::Assertions) {
      ASSIGN_OR_RETURN(
          Result->AssertionUnitCount,
          revertIncompatibleUnits(S, *Side, Units, Result->Inputs));
      RETURN_IF_ERROR(addDumpStubs(S, *Side, Result->Inputs));
    }
    if (IsTimed && Side == &S.Head)
      RETURN_IF_ERROR(S.Build.checkEditedHeaders(*Side, Units));
    ASSIGN_OR_RETURN(Result->Inputs.Objects["AbsentTargets.o"],
                     S.Build.compileAbsentTargets(*Side));
    if (Request.Options.Companion.empty() || !IsTimed)
      continue;
    // A branch may change what the companion calls, and is measured even so.
    RETURN_IF_ERROR(
        handleErrors(S.Build.compileText(*Side, Request.Options.Companion)
                         .moveInto(Result->Companion),
                     [&](const StepError &Failed) {
                       Result->CompanionError =
                           StringRef(Failed.message()).split('\n').first;
                     }));
  }

  std::vector<std::string> Recipe = {join(Linked, ","), join(Units, ",")};
  for (const auto &[Object, What] : S.Base.Programs[Llc.str()].Units)
    if (Pair.Base.Inputs.Objects.contains(Object))
      append_range(Recipe, What.Args);
  // A checked head's findings also depend on the assertions of the base.
  if (Request.OnlySide)
    Recipe.push_back(Request.Sources.Base.Tree);
  Pair.RecipeDigest = S.Work.keyOf(std::move(Recipe));
  Pair.Baseline = S.Reused.getInfo();
  if (SharesResults) {
    ASSIGN_OR_RETURN(
        *Pair.Baseline.mutable_results_digest(),
        S.Work.getRemoteResults().publish(Pair.Baseline.results_digest()));
  }
  return Pair;
}

Path recordName(const PairRequest &Request) {
  return Path("builds") /
         digestOfParts({BuildVersion.str(), Request.Host->Digest,
                        Request.Sources.Base.Tree, Request.Sources.Head.Tree,
                        join(Request.Targets, ","), Request.Options.Companion,
                        utostr(std::to_underlying(Request.Added)),
                        utostr(Request.OnlySide),
                        join(Request.ExtraSources, ",")});
}

} // namespace

Expected<CompiledPair> compilePair(const PairRequest &Request,
                                   const BuildProgress &Progress,
                                   const std::stop_token &Stop) {
  const Cache Store(Request.Options.Folder);
  const Path Record = recordName(Request);
  std::optional<CompiledPair> Pair =
      fromRecord(Store.readRecord(Record).value_or(""));
  // A build directory can have changed since.
  if (Pair && !Request.UserBuild && all_of(Pair->blobs(), [&](StringRef Blob) {
        return Store.hasBlob(Blob);
      }))
    return std::move(*Pair);

  RETURN_IF_ERROR(
      withBuildSession(Request, Progress, Stop, [&](BuildSession &S) -> Error {
        ASSIGN_OR_RETURN(Pair, compileBoth(Request, S, Progress));
        return Store.writeRecord(Tier::Private, Record, toRecord(*Pair));
      }));
  return std::move(*Pair);
}

} // namespace regbench::toolchain
