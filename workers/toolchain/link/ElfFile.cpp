#include "workers/toolchain/link/ElfFile.h"

#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regbench::toolchain {

Expected<ElfFile> ElfFile::read(StringRef Bytes, unsigned Table) {
  ASSIGN_OR_RETURN(Format Elf, Format::create(Bytes));
  ElfFile File{Elf};
  ASSIGN_OR_RETURN(File.Sections, Elf.sections());
  ASSIGN_OR_RETURN(File.SectionNames, Elf.getSectionStringTable(File.Sections));
  File.GroupOf.resize(File.Sections.size());
  const Section *Found = find_if(
      File.Sections, [&](const Section &S) { return S.sh_type == Table; });
  if (Found == File.Sections.end())
    return File;
  ASSIGN_OR_RETURN(File.Symbols, Elf.symbols(Found));
  ASSIGN_OR_RETURN(File.SymbolNames, Elf.getStringTableForSymtab(*Found));

  for (const Section &Each : File.Sections) {
    if (Each.sh_type != ELF::SHT_GROUP || Each.sh_info >= File.Symbols.size())
      continue;
    ASSIGN_OR_RETURN(File.Groups.emplace_back(),
                     File.nameOf(File.Symbols[Each.sh_info]));
    ASSIGN_OR_RETURN(const auto Words,
                     Elf.getSectionContentsAsArray<Format::Elf_Word>(Each));
    // The first word holds flags.
    for (const uint32_t Member : drop_begin(Words, !Words.empty()))
      if (Member < File.GroupOf.size())
        File.GroupOf[Member] = File.Groups.back();
  }
  return File;
}

} // namespace regbench::toolchain
