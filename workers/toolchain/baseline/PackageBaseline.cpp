#include "workers/toolchain/baseline/PackageBaseline.h"

#include "support/Error.h"
#include "workers/toolchain/Release.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regbench::toolchain {

namespace {

class PackageBaseline final : public Baseline {
public:
  PackageBaseline(Workspace &Work, Snapshot Files,
                  std::vector<std::string> CMakeCommand)
      : Baseline(Work, v1::BASELINE_KIND_PACKAGE, std::move(Files),
                 std::move(CMakeCommand)) {}

  Expected<UnitSet> findObjects(Builder &, const std::string &Program,
                                const UnitSet &Units) override {
    UnitSet Available;
    for (const std::string &Object : Units) {
      const std::string &Archive =
          Source.Programs[Program].Units.at(Object).Archive;
      if (!MembersByArchive.contains(Archive)) {
        ASSIGN_OR_RETURN(MembersByArchive[Archive], archiveMembers(Archive));
      }
      if (MembersByArchive[Archive].contains(sys::path::filename(Object)))
        Available.insert(Object);
    }
    return Available;
  }

  Error addObjects(Builder &, const std::string &Program, const UnitSet &Units,
                   LinkInputs &Inputs) override {
    for (const std::string &Object : Units)
      Inputs.Members[Source.Programs[Program].Units.at(Object).Archive]
          .emplace_back(sys::path::filename(Object));
    return Error::success();
  }

  // It also does all that llvm-min-tblgen does.
  std::optional<Path> findTableGen() const override {
    return releaseTools() / "llvm-tblgen";
  }

private:
  StringMap<StringSet<>> MembersByArchive;
};

} // namespace

bool matchesRelease(const VersionTuple &Version) {
  return Version.getMajor() == LLVM_VERSION_MAJOR &&
         Version.getMinor() == LLVM_VERSION_MINOR;
}

std::unique_ptr<Baseline>
createPackageBaseline(Workspace &Work, Snapshot Files,
                      std::vector<std::string> CMakeCommand) {
  return std::make_unique<PackageBaseline>(Work, std::move(Files),
                                           std::move(CMakeCommand));
}

} // namespace regbench::toolchain
