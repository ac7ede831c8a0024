#include "workers/toolchain/link/ObjectFile.h"

#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"

#include <cstring>

using namespace llvm;
using namespace llvm::ELF;

namespace regbench::toolchain {

using SectionHeader = ElfFile::Section;

Expected<std::vector<DataSection>> dataSectionsOf(const ElfFile &File) {
  std::vector<DataSection> Result;
  std::vector<DataSection> All(File.Sections.size());
  for (const ElfFile::Symbol &Symbol : File.Symbols) {
    if (Symbol.getType() != STT_OBJECT || !File.isInSection(Symbol))
      continue;
    ASSIGN_OR_RETURN(All[Symbol.st_shndx].Symbol, File.nameOf(Symbol));
    All[Symbol.st_shndx].Global |= Symbol.isExternal();
  }
  for (auto [Index, Section, Data] : enumerate(File.Sections, All)) {
    ASSIGN_OR_RETURN(Data.Name, File.nameOf(Section));
    if (!is_contained({"rodata", "data", "bss"},
                      Data.Name.substr(1).split('.').first))
      continue;
    Data.Index = Index;
    Data.Group = File.GroupOf[Index];
    Data.Size = Section.sh_size;
    Data.Alignment = std::max<uint64_t>(Section.sh_addralign, 1);
    Data.Writable = Section.sh_flags & SHF_WRITE;
    Result.push_back(Data);
  }
  return Result;
}

// Nothing in the file moves: changed contents are appended to it.
Expected<std::string> changeSections(StringRef Object,
                                     ArrayRef<SectionChange> Changes) {
  ASSIGN_OR_RETURN(const ElfFile File, ElfFile::read(Object));
  std::string Names = File.SectionNames.str();
  std::vector<SectionHeader> Headers = File.Sections.vec();
  std::string Result = Object.str();
  const auto Replace = [&](SectionHeader &Header, StringRef Content,
                           uint64_t Size) {
    Header.sh_offset = Result.size();
    Result += Content;
    Result.resize(Header.sh_offset + Size);
  };

  for (const SectionChange &Change : Changes) {
    SectionHeader &Header = Headers[Change.Index];
    if (Header.sh_type != SHT_NOBITS && Change.Size != Header.sh_size)
      Replace(Header, Object.substr(Header.sh_offset, Header.sh_size),
              Change.Size);
    Header.sh_size = Change.Size;
    Header.sh_flags &= ~uint64_t(SHF_MERGE | SHF_STRINGS);
    Header.sh_entsize = 0;
    Header.sh_name = Names.size();
    Names += Change.Name + '\0';
  }
  const unsigned NamesIndex = File.Elf.getHeader().e_shstrndx;
  SectionHeader &NameTable =
      Headers[NamesIndex == SHN_XINDEX ? Headers[0].sh_link : NamesIndex];
  Replace(NameTable, Names, Names.size());
  NameTable.sh_size = Names.size();
  std::memcpy(&Result[File.Elf.getHeader().e_shoff], Headers.data(),
              Headers.size() * sizeof(SectionHeader));
  return Result;
}

} // namespace regbench::toolchain
