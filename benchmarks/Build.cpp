// Times Ninja on a subset of llc's units, with the commands that the revision's
// CMake files give and no precompiled header.
//
//   build-benchmark STATE REPOSITORY TARGET BASE HEAD
//
// If the commits BASE and HEAD differ, the units are those that HEAD affects,
// and the base's are left in the cache. Otherwise they are a fixed sample,
// which regbench also compiles. It prints the number of units and each time in
// seconds.

#include "benchmarks/Timing.h"
#include "support/Arguments.h"
#include "support/Error.h"
#include "support/Process.h"
#include "workers/toolchain/BuildRequests.h"

#include "llvm/ADT/StringExtras.h"

#include <array>
#include <format>
#include <print>
#include <thread>

using namespace llvm;
using namespace regbench;
using namespace regbench::toolchain;

constexpr size_t SampleSize = 150;

static const ExitOnError ExitOnFailure("build-benchmark: ");

static Expected<double> timeNinja(BuildSession &Session, Tree &Side,
                                  const UnitSet &Units) {
  const Path Directory = "out/ninja";
  std::string Rules =
      "builddir = out/ninja\nrule compile\n  command = $compile -MD -MF $out.d "
      "-c $in -o $out\n  depfile = $out.d\n  deps = gcc\n";
  for (const std::string &Object : Units) {
    const Unit &Source = Side.Programs[Llc.str()].Units.at(Object);
    Rules += std::format("build {}: compile {}\n  compile = {}\n",
                         (Directory / Object).string(), Source.Source,
                         join(map_range(Source.Args, shellQuote), " "));
  }
  Workspace &Work = Session.Work;
  RETURN_IF_ERROR(Session.Build.generate(Side, Llc.str(), Session.Linked));
  RETURN_IF_ERROR(Work.checkOut(Side.Files));
  RETURN_IF_ERROR(removeAll(Work.folder() / Directory));
  RETURN_IF_ERROR(writeFile(Work.folder() / Directory / "build.ninja", Rules));
  return measureSeconds([&] {
    ExitOnFailure(commandOutput(
        {.Args = {Work.getHost().Ninja, "-f", Directory / "build.ninja", "-j",
                  utostr(Work.jobs())},
         .Folder = Work.folder(),
         .Timeout = std::chrono::hours(2)}));
  });
}

static Error timeSample(BuildSession &Session) {
  Tree &Reference = Session.Reused.getTree();
  RETURN_IF_ERROR(Session.Build.generate(Reference, Llc.str(), Session.Linked));
  ProgramPlan &Program = Reference.Programs[Llc.str()];
  const auto AllUnits = to_vector(listUnits(Program, Session.Linked));
  // No cached object or precompiled header has this flag.
  const std::string UniqueFlag = std::format("-DSAMPLE={}", std::time(nullptr));
  UnitSet Sample;
  std::array<UnitSet, 2> Halves;
  for (size_t Index = 0; Index < SampleSize; ++Index) {
    const std::string &Object = AllUnits[Index * AllUnits.size() / SampleSize];
    Sample.insert(Object);
    Halves[Index % 2].insert(Object);
    Program.Units[Object].Args.push_back(UniqueFlag);
  }
  const auto TimeRegbench = [&](const UnitSet &Units) {
    return measureSeconds([&] {
      ExitOnFailure(Session.Build.compileBaselineUnits(Llc.str(), Units));
    });
  };
  // Ninja runs between regbench's halves, which cancels a steady drift of the
  // machine's speed.
  double Seconds = TimeRegbench(Halves[0]);
  ASSIGN_OR_RETURN(const double NinjaSeconds,
                   timeNinja(Session, Reference, Sample));
  Seconds += TimeRegbench(Halves[1]);
  std::println("{} {} {}", SampleSize, Seconds, NinjaSeconds);
  return Error::success();
}

static Error timeAffectedUnits(BuildSession &Session) {
  ASSIGN_OR_RETURN(
      const UnitSet Units,
      Session.Build.findAffectedUnits(Session.Head, Llc.str(), Session.Linked));
  Session.Build.configurePrecompiledHeaders(
      Session.listEditedFiles(), Units.size() >= MinUnitsForPrecompiledHeaders);
  RETURN_IF_ERROR(
      Session.Build.compileUnits(Session.Base, Llc.str(), Units).takeError());
  ASSIGN_OR_RETURN(const double Seconds,
                   timeNinja(Session, Session.Head, Units));
  std::println("{} {}", Units.size(), Seconds);
  return Error::success();
}

int main(int ArgumentCount, char **Args) {
  if (ArgumentCount != 6)
    ExitOnFailure(
        failure("usage: build-benchmark STATE REPOSITORY TARGET BASE HEAD"));
  v1::Submission Submission;
  v1::GitSource &Source = *Submission.mutable_source();
  Source.set_repository(Args[2]);
  Submission.add_targets(Args[3]);
  Source.mutable_base()->set_commit(Args[4]);
  Source.mutable_head()->set_commit(Args[5]);
  std::string AppliedToCommit;
  const PairRequest Request = ExitOnFailure(
      createPairRequest(Submission,
                        {.Folder = Path(Args[1]) / "worker/toolchains",
                         .Jobs = std::thread::hardware_concurrency()},
                        AppliedToCommit, {}));
  ExitOnFailure(withBuildSession(
      Request, {}, {},
      Source.base().commit() == Source.head().commit() ? timeSample
                                                       : timeAffectedUnits));
}
