#include "workers/toolchain/impact/Pieces.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "workers/toolchain/link/ElfFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::ELF;

namespace regbench::toolchain {
namespace {

struct Draft {
  std::string Key;
  StringRef Name;
  StringRef Content;
  /// What goes into the digest.
  std::vector<std::string> Parts;
  Piece Result;
};

bool actsUnreferenced(StringRef Section) {
  return !is_contained({"text", "rodata", "data", "bss", "tdata", "tbss"},
                       Section.substr(1).split('.').first);
}

/// The string or constant that holds \p Offset in a section whose entries the
/// linker merges. A unit's literals share a section, so comparing it whole
/// would let one new message change every function that has any.
std::optional<StringRef> mergedEntry(const ElfFile::Section &Section,
                                     StringRef Content, uint64_t Offset) {
  const uint64_t Size = Section.sh_entsize;
  if (!(Section.sh_flags & SHF_MERGE) || !Size || Offset >= Content.size())
    return std::nullopt;
  if (!(Section.sh_flags & SHF_STRINGS))
    return Content.substr(alignDown(Offset, Size), Size);
  if (Size != 1)
    return std::nullopt;
  return Content.slice(Content.rfind('\0', Offset) + 1,
                       Content.find('\0', Offset));
}

class Describer {
public:
  explicit Describer(const ElfFile &File)
      : Drafts(File.Sections.size()), File(File) {}

  Error addSections(StringRef Unit);
  Error addSymbols();
  Error addReferences(const ElfFile::Section &Table);

  /// By section number. The first stands for the symbols that have no section.
  std::vector<Draft> Drafts;

private:
  Error addReference(Draft &From, const ElfFile::Symbol &To, int64_t Addend);

  const ElfFile &File;
};

Error Describer::addSections(StringRef Unit) {
  StringMap<unsigned> Namesakes;
  for (auto [Section, Group, Each] : zip(File.Sections, File.GroupOf, Drafts)) {
    ASSIGN_OR_RETURN(Each.Name, File.nameOf(Section));
    Each.Key = ((Group.empty() ? Unit : Group) + " " + Each.Name).str();
    Each.Key += " " + utostr(Namesakes[Each.Key]++);
    if (!(Section.sh_flags & SHF_ALLOC))
      continue;
    if (Section.sh_type != SHT_NOBITS) {
      ASSIGN_OR_RETURN(const auto Bytes, File.Elf.getSectionContents(Section));
      Each.Content = toStringRef(Bytes);
    }
    Each.Result.IsCode = Section.sh_flags & SHF_EXECINSTR;
    Each.Parts = {utostr(Section.sh_type), utostr(Section.sh_flags),
                  utostr(Section.sh_size), utostr(Section.sh_addralign),
                  Each.Content.str()};
  }
  return Error::success();
}

Error Describer::addSymbols() {
  for (const ElfFile::Symbol &Symbol : File.Symbols) {
    if (Symbol.isUndefined())
      continue;
    ASSIGN_OR_RETURN(const StringRef Name, File.nameOf(Symbol));
    Draft &Owner = Drafts[File.isInSection(Symbol) ? +Symbol.st_shndx : 0];
    if (Symbol.getType() == STT_FUNC)
      Owner.Result.Functions.push_back(Name.str());
    if (!Symbol.isExternal())
      continue;
    Owner.Result.Exports.push_back(Name.str());
    append_values(Owner.Parts, Name.str(), utostr(Symbol.st_value),
                  utostr(Symbol.st_info));
  }
  return Error::success();
}

Error Describer::addReference(Draft &From, const ElfFile::Symbol &To,
                              int64_t Addend) {
  if (To.isExternal() || !File.isInSection(To)) {
    ASSIGN_OR_RETURN(const StringRef Name, File.nameOf(To));
    From.Result.Uses.push_back(Name.str());
    append_values(From.Parts, "name", Name.str(), itostr(Addend),
                  utostr(To.isAbsolute() ? +To.st_value : 0));
    return Error::success();
  }
  const Draft &Target = Drafts[To.st_shndx];
  // The addend picks the entry only if the symbol is the section's own.
  const uint64_t Offset =
      To.st_value + (To.getType() == STT_SECTION ? Addend : 0);
  const uint64_t Place = To.st_value + Addend;
  if (const std::optional<StringRef> Entry =
          mergedEntry(File.Sections[To.st_shndx], Target.Content, Offset)) {
    append_values(From.Parts, "entry", Entry->str(),
                  utostr(Place - (Entry->begin() - Target.Content.begin())));
  } else {
    From.Result.Uses.push_back(Target.Key);
    append_values(From.Parts, "piece", Target.Key, utostr(Place));
  }
  return Error::success();
}

Error Describer::addReferences(const ElfFile::Section &Table) {
  ASSIGN_OR_RETURN(const auto Relocations, File.Elf.relas(Table));
  for (const auto &Each : Relocations) {
    const uint32_t Symbol = Each.getSymbol(/*isMips64EL=*/false);
    if (Table.sh_info >= Drafts.size() || Symbol >= File.Symbols.size())
      return failure("a relocation is out of range");
    Draft &From = Drafts[Table.sh_info];
    append_values(From.Parts, utostr(Each.r_offset),
                  utostr(Each.getType(/*isMips64EL=*/false)));
    RETURN_IF_ERROR(addReference(From, File.Symbols[Symbol], Each.r_addend));
  }
  return Error::success();
}

} // namespace

Error Pieces::add(StringRef Unit, StringRef Object) {
  ASSIGN_OR_RETURN(const ElfFile File, ElfFile::read(Object));
  if (File.Sections.empty() || File.Sections.size() >= SHN_LORESERVE)
    return failure(Unit + " has too many sections to compare");
  Describer Sections(File);
  RETURN_IF_ERROR(Sections.addSections(Unit));
  RETURN_IF_ERROR(Sections.addSymbols());
  for (const ElfFile::Section &Table : File.Sections) {
    if (Table.sh_type == SHT_REL || Table.sh_type == SHT_CREL)
      return failure(Unit + " has relocations of an unusual form");
    if (Table.sh_type == SHT_RELA)
      RETURN_IF_ERROR(Sections.addReferences(Table));
  }

  for (auto [Number, Section, Group, Each] :
       enumerate(File.Sections, File.GroupOf, Sections.Drafts)) {
    // A case that unwinds is not counted, and so is never skipped.
    if ((Number ? !(Section.sh_flags & SHF_ALLOC) : Each.Parts.empty()) ||
        Each.Name == ".eh_frame" || Groups.drops(Group))
      continue;
    if (actsUnreferenced(Each.Name))
      Roots.push_back(Each.Key);
    Each.Result.Digest = digestOfParts(Each.Parts);
    ByKey[Each.Key] = std::move(Each.Result);
  }
  Groups.add(File.Groups);
  return Error::success();
}

} // namespace regbench::toolchain
