#include "workers/toolchain/impact/FunctionLines.h"

#include "support/Files.h"
#include "workers/toolchain/link/ElfFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"

#include <cstring>
#include <ranges>

using namespace llvm;

namespace regbench {
namespace {

struct FunctionCode {
  uint64_t Section, Offset;
  StringRef Bytes;
};

/// The result points into \p Object.
Expected<std::map<std::string, FunctionCode>> readFunctions(StringRef Object) {
  ASSIGN_OR_RETURN(const toolchain::ElfFile File,
                   toolchain::ElfFile::read(Object));
  std::map<std::string, FunctionCode> Functions;
  for (const toolchain::ElfFile::Symbol &Symbol : File.Symbols) {
    if (Symbol.getType() != ELF::STT_FUNC || !File.isInSection(Symbol))
      continue;
    ASSIGN_OR_RETURN(const StringRef Name, File.nameOf(Symbol));
    ASSIGN_OR_RETURN(const auto Section, File.Elf.getSectionContents(
                                             File.Sections[Symbol.st_shndx]));
    Functions[Name.str()] = {
        Symbol.st_shndx, Symbol.st_value,
        toStringRef(Section).substr(Symbol.st_value, Symbol.st_size)};
  }
  return Functions;
}

} // namespace

struct FunctionLines::Unit {
  std::string Bytes;
  std::unique_ptr<object::ObjectFile> Object;
  std::unique_ptr<DWARFContext> Dwarf;
  /// The functions that have code, by section and offset. DWARFContext finds a
  /// function by its address alone, which is 0 for each one in an object file.
  std::map<std::pair<uint64_t, uint64_t>, DWARFDie> Subprograms;
};

FunctionLines::FunctionLines() = default;
FunctionLines::FunctionLines(FunctionLines &&) = default;
FunctionLines &FunctionLines::operator=(FunctionLines &&) = default;
FunctionLines::~FunctionLines() = default;

/// The address ranges of \p Die, or none if they are malformed.
static DWARFAddressRangesVector getRanges(DWARFDie Die) {
  return expectedToOptional(Die.getAddressRanges())
      .value_or(DWARFAddressRangesVector());
}

Error FunctionLines::addUnit(StringRef Measured, StringRef Annotated) {
  Unit &Added = *Units.emplace_back(std::make_unique<Unit>(Annotated.str()));
  ASSIGN_OR_RETURN(Added.Object,
                   object::ObjectFile::createObjectFile({Added.Bytes, "unit"}));
  Added.Dwarf = DWARFContext::create(*Added.Object);
  for (const auto &CompileUnit : Added.Dwarf->compile_units())
    for (const DWARFDebugInfoEntry &Entry : CompileUnit->dies())
      if (const DWARFDie Die(CompileUnit.get(), &Entry); Die.isSubprogramDIE())
        for (const DWARFAddressRange &Range : getRanges(Die))
          Added.Subprograms[{Range.SectionIndex, Range.LowPC}] = Die;

  ASSIGN_OR_RETURN(const auto Originals, readFunctions(Measured));
  ASSIGN_OR_RETURN(const auto Copies, readFunctions(Added.Bytes));
  for (const auto &[Name, Original] : Originals) {
    const auto Copy = Copies.find(Name);
    if (Copy == Copies.end() || Copy->second.Bytes != Original.Bytes)
      MismatchedNames.insert(Name);
    else
      Locations.try_emplace(
          {Name, Original.Bytes.size()},
          Location{&Added, Copy->second.Section, Copy->second.Offset});
  }
  return Error::success();
}

/// The inlined call directly within \p Scope that covers \p Address, if any.
static DWARFDie findInlinedCall(DWARFDie Scope,
                                object::SectionedAddress Address) {
  for (const DWARFDie Child : Scope.children()) {
    if (none_of(getRanges(Child), [&](const DWARFAddressRange &Range) {
          return Range.SectionIndex == Address.SectionIndex &&
                 Range.LowPC <= Address.Address &&
                 Address.Address < Range.HighPC;
        }))
      continue;
    if (Child.getTag() == dwarf::DW_TAG_inlined_subroutine)
      return Child;
    if (const DWARFDie Nested = findInlinedCall(Child, Address))
      return Nested;
  }
  return {};
}

std::vector<SourceFrame> FunctionLines::findFrames(const std::string &Name,
                                                   uint64_t Size,
                                                   uint64_t Offset) const {
  const auto It = Locations.find({Name, Size});
  if (It == Locations.end() || !It->second.Owner->Dwarf->getNumCompileUnits())
    return {};
  const auto &[Owner, Section, Start] = It->second;
  const DWARFDebugLine::LineTable *Table =
      Owner->Dwarf->getLineTableForUnit(Owner->Dwarf->getUnitAtIndex(0));
  if (!Table)
    return {};

  std::vector<SourceFrame> Frames = {{Name}};
  const auto SetPosition = [&](uint64_t FileIndex, uint32_t Line) {
    std::string File;
    if (Line &&
        Table->getFileNameByIndex(
            FileIndex, "",
            DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, File)) {
      Frames.back().File = getRepositoryPath(File);
      Frames.back().Line = Line;
    }
  };
  const object::SectionedAddress Address{Start + Offset, Section};
  if (const auto Subprogram = Owner->Subprograms.find({Section, Start});
      Subprogram != Owner->Subprograms.end())
    for (DWARFDie Call = Subprogram->second;
         (Call = findInlinedCall(Call, Address));) {
      uint32_t FileIndex = 0, Line = 0, Column = 0, Discriminator = 0;
      Call.getCallerFrame(FileIndex, Line, Column, Discriminator);
      SetPosition(FileIndex, Line);
      Frames.push_back(
          {StringRef(Call.getSubroutineName(DINameKind::LinkageName)).str()});
    }
  if (const uint32_t Row = Table->lookupAddress(Address);
      Row != Table->UnknownRowIndex)
    SetPosition(Table->Rows[Row].File, Table->Rows[Row].Line);
  return Frames;
}

Expected<std::vector<std::string>> listFunctionNames(StringRef Object) {
  ASSIGN_OR_RETURN(const auto Functions, readFunctions(Object));
  return Functions | std::views::keys | std::ranges::to<std::vector>();
}

std::string getRepositoryPath(const std::string &File) {
  const Path Normal = Path(File).lexically_normal();
  const size_t Offset = Normal.native().rfind("src/llvm/");
  return Offset == std::string::npos
             ? Normal.filename().native()
             : Normal.native().substr(Offset + std::strlen("src/"));
}

} // namespace regbench
