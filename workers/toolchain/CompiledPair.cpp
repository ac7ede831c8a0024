#include "workers/toolchain/CompiledPair.h"
#include "support/Bytes.h"
#include "support/Error.h"
#include "support/Parallel.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace regbench::toolchain {

template <typename Map> static json::Object toObject(const Map &Entries) {
  json::Object Result;
  for (const auto &[Key, Value] : Entries)
    Result[Key] = Value;
  return Result;
}

static json::Value toJSON(const CompiledSide &Side) {
  const LinkInputs &Inputs = Side.Inputs;
  return json::Object{{"version", Side.Version},
                      {"owner", Inputs.Owner},
                      {"companion", Side.Companion},
                      {"assertionUnits", Side.AssertionUnitCount},
                      {"companionError", Side.CompanionError},
                      {"members", toObject(Inputs.Members)},
                      {"objects", toObject(Inputs.Objects)},
                      {"baselineObjects", toObject(Inputs.BaselineObjects)},
                      {"libraries", Inputs.SystemLibraries}};
}

static bool fromJSON(const json::Value &Value, CompiledSide &Side,
                     json::Path Where) {
  json::ObjectMapper Fields(Value, Where);
  std::map<std::string, std::string> Objects, BaselineObjects;
  const bool Read =
      Fields && Fields.map("version", Side.Version) &&
      Fields.map("owner", Side.Inputs.Owner) &&
      Fields.mapOptional("assertionUnits", Side.AssertionUnitCount) &&
      Fields.map("companion", Side.Companion) &&
      Fields.map("companionError", Side.CompanionError) &&
      Fields.map("members", Side.Inputs.Members) &&
      Fields.map("objects", Objects) &&
      Fields.mapOptional("baselineObjects", BaselineObjects) &&
      Fields.map("libraries", Side.Inputs.SystemLibraries);
  Side.Inputs.Objects = {Objects.begin(), Objects.end()};
  Side.Inputs.BaselineObjects = {BaselineObjects.begin(),
                                 BaselineObjects.end()};
  return Read;
}

static json::Value toJSON(const CompiledPair &Pair) {
  return json::Object{{"baseline", toHex(Pair.Baseline.SerializeAsString())},
                      {"recipe", Pair.RecipeDigest},
                      {"commonHeaders", Pair.UsesCommonHeaders},
                      {"base", toJSON(Pair.Base)},
                      {"head", toJSON(Pair.Head)}};
}

static bool fromJSON(const json::Value &Value, CompiledPair &Pair,
                     json::Path Where) {
  Pair.Base.Inputs.Side = v1::SIDE_BASE;
  Pair.Head.Inputs.Side = v1::SIDE_HEAD;
  json::ObjectMapper Fields(Value, Where);
  std::string Baseline;
  return Fields && Fields.mapOptional("baseline", Baseline) &&
         Pair.Baseline.ParseFromString(fromHex(Baseline)) &&
         Fields.map("recipe", Pair.RecipeDigest) &&
         Fields.mapOptional("commonHeaders", Pair.UsesCommonHeaders) &&
         Fields.map("base", Pair.Base) && Fields.map("head", Pair.Head);
}

std::string toRecord(const CompiledPair &Pair) {
  return formatv("{0}", toJSON(Pair));
}

std::optional<CompiledPair> fromRecord(StringRef Record) {
  return expectedToOptional(json::parse<CompiledPair>(Record));
}

std::set<std::string> CompiledPair::blobs() const {
  std::set<std::string> Digests;
  for (const CompiledSide *Side : {&Base, &Head}) {
    Digests.insert_range(make_second_range(Side->Inputs.Objects));
    Digests.insert_range(make_second_range(Side->Inputs.BaselineObjects));
    if (!Side->Companion.empty())
      Digests.insert(Side->Companion);
  }
  return Digests;
}

Expected<std::string> publish(const CompiledPair &Pair,
                              const ToolchainOptions &Options) {
  const Cache Store(Options.Folder);
  ASSIGN_OR_RETURN(const std::string Record,
                   Store.addBlob(Tier::Private, toRecord(Pair)));
  if (!Options.StoreBlob)
    return Record;
  std::set<std::string> Digests = Pair.blobs();
  Digests.insert(Record);
  RETURN_IF_ERROR(Store.uploadBlobs(Digests, Options.StoreBlob));
  return Record;
}

Expected<CompiledPair> fetchPublished(StringRef Record,
                                      const ToolchainOptions &Options) {
  const Cache Store(Options.Folder);
  RETURN_IF_ERROR(Store.fetchBlob(Record, Options.FetchBlob));
  ASSIGN_OR_RETURN(const std::string Text, Store.readBlob(Record));
  std::optional<CompiledPair> Pair = fromRecord(Text);
  if (!Pair)
    return inputError("blob " + Record + " does not describe a build");
  const auto Digests = to_vector(Pair->blobs());
  RETURN_IF_ERROR(
      runInParallel(TransferThreadCount, Digests.size(), [&](size_t Index) {
        return Store.fetchBlob(Digests[Index], Options.FetchBlob);
      }));
  return std::move(*Pair);
}

} // namespace regbench::toolchain
