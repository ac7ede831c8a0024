#include "workers/toolchain/link/Linker.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "support/cache/Eviction.h"
#include "workers/toolchain/host/BuildTool.h"
#include "workers/toolchain/link/Layout.h"
#include "workers/toolchain/link/ObjectFile.h"
#include "workers/toolchain/link/ReleasedSymbols.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <array>
#include <random>

using namespace llvm;

namespace regbench::toolchain {
namespace {

constexpr StringLiteral Script =
#include "workers/toolchain/link/llc.ld.inc"
    ;

/// Raise this when a change to the code gives other addresses.
constexpr StringLiteral LayoutVersion = "1";

/// The data of a side's recompiled units that the linker will keep, as two
/// regions: constants, then variables.
struct PinnedData {
  struct Origin {
    size_t Object;
    unsigned Section;
  };
  std::array<std::vector<Datum>, 2> Data;
  std::array<std::vector<Origin>, 2> Origins;
};

Expected<PinnedData> collectData(const FileIds &Objects,
                                 const ReleasedSymbols &Release,
                                 const Cache &Store) {
  KeptGroups Groups(Release);
  PinnedData Result;
  StringMap<unsigned> Uses;
  for (const auto &[Number, Object] : enumerate(Objects)) {
    ASSIGN_OR_RETURN(const std::string Bytes, Store.readBlob(Object.second));
    ASSIGN_OR_RETURN(const ElfFile File, ElfFile::read(Bytes));
    ASSIGN_OR_RETURN(const auto Sections, dataSectionsOf(File));
    for (const DataSection &Section : Sections) {
      if (Groups.drops(Section.Group))
        continue;
      std::string Key =
          (Section.Global ? "" : Object.first) + Section.Name.str();
      Key += "#" + utostr(Uses[Key]++);
      Result.Data[Section.Writable].push_back(
          {Key, std::max<uint64_t>(Section.Size, 1), Section.Alignment});
      Result.Origins[Section.Writable].push_back({Number, Section.Index});
    }
    Groups.add(File.Groups);
  }
  return Result;
}

/// Where a unit's object file is in the folder of a link.
std::string objectName(StringRef Unit) { return ("units/" + Unit).str(); }

/// Writes the objects, the linker script and the order of the archives' data.
/// A datum gets its place by a name that sorts by offset, and by padding that
/// reaches the next one.
Error writePinned(const LinkInputs &Inputs, const LinkInputs &Base,
                  const ReleasedSymbols &Release, unsigned Layout,
                  const Cache &Store, const Path &Draft) {
  std::vector<StringRef> Order;
  if (Layout)
    append_range(Order, Release.Data);
  std::mt19937_64 Random(Layout);
  llvm::shuffle(Order.begin(), Order.end(), Random);
  RETURN_IF_ERROR(writeFile(Draft / "order", join(Order, "\n")));

  ASSIGN_OR_RETURN(const PinnedData Own,
                   collectData(Inputs.Objects, Release, Store));
  ASSIGN_OR_RETURN(const PinnedData Model,
                   collectData(Base.Objects, Release, Store));
  std::vector<std::vector<SectionChange>> Changes(Inputs.Objects.size());
  uint64_t Leads[2] = {};
  for (const bool Writable : {false, true}) {
    const std::vector<Datum> &Data = Own.Data[Writable];
    std::map<uint64_t, size_t> ByOffset;
    for (const auto &[Index, Offset] :
         enumerate(placeData(Data, Model.Data[Writable], Layout)))
      ByOffset[Offset] = Index;
    uint64_t &Next = Leads[Writable];
    for (const auto &[Offset, Index] : reverse(ByOffset)) {
      const auto [Object, Section] = Own.Origins[Writable][Index];
      Changes[Object].push_back(
          {Section,
           formatv(".pinned.{0}.{1:x-8}", Writable ? "variable" : "constant",
                   Offset),
           Next ? Next - Offset : Data[Index].Size});
      Next = Offset;
    }
  }
  for (const auto &[Object, Changed] : zip(Inputs.Objects, Changes)) {
    ASSIGN_OR_RETURN(const std::string Bytes, Store.readBlob(Object.second));
    ASSIGN_OR_RETURN(const std::string Pinned, changeSections(Bytes, Changed));
    RETURN_IF_ERROR(writeFile(Draft / objectName(Object.first), Pinned));
  }
  return writeFile(
      Draft / "llc.ld",
      formatv(
          "ArchiveLead = {0};\nConstantLead = {1};\nVariableLead = {2};\n{3}",
          Layout ? Random() % 4096 : 0, Leads[0], Leads[1], Script)
          .str());
}

} // namespace

size_t LinkInputs::countBaselineUnits() const {
  size_t UnitCount = BaselineObjects.size();
  for (const auto &Names : make_second_range(Members))
    UnitCount += Names.size();
  return UnitCount;
}

std::string Linker::digestOf(const LinkInputs &Inputs,
                             const LinkInputs &Base) const {
  std::vector<std::string> Parts = {Host->Digest, Script.str(),
                                    LayoutVersion.str(),
                                    join(Inputs.SystemLibraries, " ")};
  for (const auto &[Archive, Members] : Inputs.Members)
    Parts.push_back(Archive + " " + join(Members, " "));
  if (!Inputs.BaselineObjects.empty())
    Parts.push_back(serialize(Inputs.BaselineObjects));
  for (const LinkInputs *Side : {&Inputs, &Base}) {
    Parts.emplace_back();
    for (const auto &[Unit, Digest] : Side->Objects)
      Parts.push_back(Unit + Digest);
  }
  return digestOfParts(Parts);
}

// The baseline comes first and whole, so that neither what is taken from it
// nor whose copy of an inline function is kept depends on the branch.
Expected<Path> Linker::link(const LinkInputs &Inputs, const Path &Name,
                            Preparer Prepare,
                            const std::stop_token &Stop) const {
  const ContentStore Programs(Folder / "programs");
  if (const auto Cached = Programs.findFile(Name))
    return *Cached;
  // Sixteen folders take turns, so a link that was killed leaves little behind.
  const Path Draft =
      Folder / "links" / regbench::digestOf(Name.string()).substr(0, 1);
  ASSIGN_OR_RETURN(const Descriptor Lock, lockCachedDirectory(Draft));
  if (const auto Cached = Programs.findFile(Name))
    return *Cached;
  RETURN_IF_ERROR(removeAll(Draft));
  const scope_exit Clean([&] { consumeError(removeAll(Draft)); });

  ASSIGN_OR_RETURN(const auto Flags, Prepare(Draft));
  ASSIGN_OR_RETURN(const auto Archives, writeArchives(Inputs.Members, Draft));
  std::vector<std::string> Args = Host->getLinkCommand();
  append_values(Args, "-no-pie", "-oprogram", "-Wl,--whole-archive");
  append_range(Args, Archives);
  for (const auto &[Unit, Digest] : Inputs.BaselineObjects) {
    Args.push_back("baseline/" + utostr(Args.size()) + "-" +
                   sys::path::filename(Unit).str());
    RETURN_IF_ERROR(Store.linkBlob(Digest, Draft / Args.back()));
  }
  Args.push_back("-Wl,--no-whole-archive,--as-needed");
  append_range(Args, map_range(make_first_range(Inputs.Objects), objectName));
  append_range(Args, Inputs.SystemLibraries);
  append_range(Args, Flags);
  ASSIGN_OR_RETURN(
      const CommandResult Result,
      runBuildTool(*Host, Args, Draft, {.Writable = {Draft}}, Stop));
  if (!Result.succeeded())
    return createBuildError(Inputs.Side, Inputs.Owner + " does not link",
                            Result, Draft);
  return Programs.addFile(Name, Draft / "program");
}

Expected<Path> Linker::linkPinned(const LinkInputs &Inputs,
                                  const LinkInputs &Base,
                                  const std::string &Digest, unsigned Layout,
                                  const std::stop_token &Stop) const {
  const Path Name = digestOfParts({Digest, utostr(Layout)}) + "/llc";
  return link(
      Inputs, Name,
      [&](const Path &Draft) -> Expected<std::vector<std::string>> {
        ASSIGN_OR_RETURN(const auto Release,
                         releasedSymbols(Inputs, Store, Host->Digest));
        RETURN_IF_ERROR(
            writePinned(Inputs, Base, *Release, Layout, Store, Draft));
        // Binding at start-up keeps the dynamic linker out of the counts.
        std::vector<std::string> Flags = {
            "-Wl,-T,llc.ld,-z,now,-z,norelro,--build-id=none",
            "-Wl,--symbol-ordering-file=order,--no-warn-symbol-ordering"};
        // Other layouts are linked while every core is busy, and threads add
        // half to the CPU time.
        if (Layout)
          Flags.emplace_back("-Wl,--threads=1");
        return Flags;
      },
      Stop);
}

Expected<Path> Linker::linkTool(const LinkInputs &Inputs,
                                const std::stop_token &Stop) const {
  return link(
      Inputs, digestOf(Inputs, {}) + "/tool",
      [&](const Path &Draft) -> Expected<std::vector<std::string>> {
        for (const auto &[Unit, Digest] : Inputs.Objects)
          RETURN_IF_ERROR(Store.linkBlob(Digest, Draft / objectName(Unit)));
        return std::vector<std::string>{"-Wl,--gc-sections,--strip-all"};
      },
      Stop);
}

} // namespace regbench::toolchain
