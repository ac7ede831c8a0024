#include "workers/toolchain/AnnotatedUnits.h"

#include "workers/toolchain/Builder.h"
#include "workers/toolchain/CheckedFlags.h"

#include <ranges>

using namespace llvm;

namespace regbench::toolchain {
namespace {

constexpr size_t MaxUnitCount = 8;
/// A unit needs this fraction of the largest weight.
constexpr double MinRelativeWeight = 0.02;

const FileIds &getObjects(const CompiledPair &Pair, v1::Side Side) {
  return (Side == v1::SIDE_BASE ? Pair.Base : Pair.Head).Inputs.Objects;
}

/// The linker keeps the first copy of an inline function, so only that counts.
Expected<UnitSet> selectUnits(const CompiledPair &Pair,
                              const FunctionWeights &Weights,
                              const Cache &Store) {
  std::map<std::string, double> UnitWeights;
  for (const v1::Side Side : BothSides) {
    FunctionWeights Unclaimed = Weights;
    for (const auto &[Object, Digest] : getObjects(Pair, Side)) {
      ASSIGN_OR_RETURN(const std::string Bytes, Store.readBlob(Digest));
      ASSIGN_OR_RETURN(const auto Names, listFunctionNames(Bytes));
      for (const std::string &Name : Names)
        if (const double Weight = std::exchange(Unclaimed[Name], 0))
          UnitWeights[Object] = std::max(UnitWeights[Object], Weight);
    }
  }
  std::vector<std::pair<std::string, double>> Ranked(UnitWeights.begin(),
                                                     UnitWeights.end());
  stable_sort(Ranked,
              [](const auto &A, const auto &B) { return A.second > B.second; });
  UnitSet Units;
  for (const auto &[Object, Weight] : ArrayRef(Ranked).take_front(MaxUnitCount))
    if (Weight >= MinRelativeWeight * Ranked.front().second)
      Units.insert(Object);
  return Units;
}

Error compileAnnotatedUnits(BuildSession &Session, const PairRequest &Request,
                            const CompiledPair &Pair, const UnitSet &Units,
                            PerSide<FileIds> &Objects) {
  Session.Build.configurePrecompiledHeaders(Session.listEditedFiles(),
                                            Pair.UsesCommonHeaders);
  for (Tree *Side : {&Session.Head, &Session.Base}) {
    for (auto &[Object, Source] : Side->Programs[Llc.str()].Units) {
      if (!Units.contains(Object))
        continue;
      addLineTables(Source, /*IsEdited=*/false, Request.Host->IsGcc);
      // With line tables alone, clang names an inlined method without its
      // class.
      // -fdebug-info-for-profiling would add that too, but it changes the code.
      if (!Request.Host->IsGcc)
        Source.Args.emplace_back("-g");
    }
    ASSIGN_OR_RETURN(Objects[Side->Files.Side],
                     Session.Build.compileUnits(*Side, Llc.str(), Units));
  }
  return Error::success();
}

} // namespace

Expected<PerSide<FunctionLines>>
findFunctionLines(PairRequest Request, const CompiledPair &Pair,
                  const FunctionWeights &Weights, const std::stop_token &Stop) {
  const Cache Store(Request.Options.Folder);
  ASSIGN_OR_RETURN(const UnitSet Units, selectUnits(Pair, Weights, Store));
  PerSide<FunctionLines> Lines;
  if (Units.empty())
    return Lines;

  // These units are neither delegated nor published.
  Request.Options.StoreBlob = nullptr;
  Request.Options.Preparation.Clear();
  *Request.Options.Preparation.add_baselines() = Pair.Baseline;
  PerSide<FileIds> Annotated;
  RETURN_IF_ERROR(
      withBuildSession(Request, {}, Stop, [&](BuildSession &Session) {
        return compileAnnotatedUnits(Session, Request, Pair, Units, Annotated);
      }));
  for (const v1::Side Side : BothSides)
    for (const auto &[Object, Digest] : getObjects(Pair, Side)) {
      if (!Annotated[Side].contains(Object))
        continue;
      ASSIGN_OR_RETURN(const std::string Measured, Store.readBlob(Digest));
      ASSIGN_OR_RETURN(const std::string Copy,
                       Store.readBlob(Annotated[Side][Object]));
      RETURN_IF_ERROR(Lines[Side].addUnit(Measured, Copy));
    }
  return Lines;
}

} // namespace regbench::toolchain
