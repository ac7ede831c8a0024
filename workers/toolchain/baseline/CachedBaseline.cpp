#include "workers/toolchain/baseline/CachedBaseline.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "workers/toolchain/Builder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace regbench::toolchain {

namespace {

constexpr const char *RecordDirectory = "baselines";

cache::v1::StoredBaseline readStoredBaseline(const Cache &Store,
                                             const Path &Name) {
  cache::v1::StoredBaseline Stored;
  if (!Stored.ParseFromString(Store.readRecord(Name).value_or("")))
    Stored.Clear();
  return Stored;
}

class CachedBaseline final : public Baseline {
public:
  CachedBaseline(Workspace &Work, Snapshot Files, const std::string &Commit,
                 std::vector<std::string> Command)
      : Baseline(Work, v1::BASELINE_KIND_CACHED, std::move(Files),
                 std::move(Command)),
        RecordName(
            Path(RecordDirectory) /
            Work.keyOf({Source.Files.Source.Tree, join(CMakeCommand, "\n")})) {
    const cache::v1::StoredBaseline Stored =
        readStoredBaseline(Work.cache(), RecordName);
    Objects = parseFileIds(Stored.objects());
    *Info.mutable_targets() = Stored.info().targets();
    Info.set_results_digest(Stored.info().results_digest());
    Info.set_commit(Commit.empty() ? Stored.info().commit() : Commit);
  }

  Expected<UnitSet> findObjects(Builder &, const std::string &,
                                const UnitSet &Units) override {
    return Units;
  }

  UnitSet findUnbuiltUnits(const UnitSet &Units) const override {
    UnitSet Unbuilt;
    for (const std::string &Object : Units)
      if (const auto It = Objects.find(Object);
          It == Objects.end() || !Work.cache().hasBlob(It->second))
        Unbuilt.insert(Object);
    return Unbuilt;
  }

  Error addObjects(Builder &Build, const std::string &Program,
                   const UnitSet &Units, LinkInputs &Inputs) override {
    if (const UnitSet Unbuilt = findUnbuiltUnits(Units); !Unbuilt.empty()) {
      ASSIGN_OR_RETURN(const FileIds Compiled,
                       Build.compileBaselineUnits(Program, Unbuilt));
      for (const auto &[Object, Digest] : Compiled)
        Objects[Object] = Digest;
      for (const Scope &Target : listScopes(Units))
        if (Program == Llc && !Target.empty() &&
            !is_contained(Info.targets(), Target))
          Info.add_targets(Target);
      RETURN_IF_ERROR(writeRecord());
    }
    for (const std::string &Object : Units)
      Inputs.BaselineObjects[Object] = Objects[Object];
    return Error::success();
  }

private:
  Error writeRecord() {
    ASSIGN_OR_RETURN(const std::string ResultsDigest,
                     Work.getRemoteResults().publish(Info.results_digest()));
    Info.set_results_digest(ResultsDigest);
    cache::v1::StoredBaseline Stored;
    *Stored.mutable_info() = Info;
    Stored.set_host_digest(Work.getHost().Digest);
    Stored.set_objects(serialize(Objects));
    return Work.cache().writeRecord(Tier::Private, RecordName,
                                    Stored.SerializeAsString());
  }

  const Path RecordName;
  FileIds Objects;
};

} // namespace

std::unique_ptr<Baseline>
createCachedBaseline(Workspace &Work, Snapshot Files, const std::string &Commit,
                     std::vector<std::string> CMakeCommand) {
  return std::make_unique<CachedBaseline>(Work, std::move(Files), Commit,
                                          std::move(CMakeCommand));
}

std::vector<ListedBaseline> listCachedBaselines(const Cache &Store,
                                                const HostToolchain &Host) {
  std::vector<ListedBaseline> Baselines;
  for (const Path &Name : Store.listRecords(RecordDirectory)) {
    const cache::v1::StoredBaseline Stored = readStoredBaseline(Store, Name);
    if (Stored.host_digest() != Host.Digest || Stored.info().targets().empty())
      continue;
    ListedBaseline Listed{Stored.info()};
    const FileIds Objects = parseFileIds(Stored.objects());
    for (const std::string &Digest : make_second_range(Objects))
      if (uint64_t Size; !sys::fs::file_size(
              Store.getStore(Tier::Private).getBlobPath(Digest).native(),
              Size)) {
        ++Listed.UnitCount;
        Listed.ByteCount += Size;
      }
    if (Listed.UnitCount)
      Baselines.push_back(std::move(Listed));
  }
  std::ranges::sort(Baselines, {}, [](const ListedBaseline &Listed) {
    return std::tuple(Listed.Info.llvm_version(), Listed.Info.commit(),
                      Listed.Info.assertions());
  });
  return Baselines;
}

} // namespace regbench::toolchain
