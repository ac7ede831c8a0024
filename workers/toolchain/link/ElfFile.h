// The tables of an x86-64 object file or program.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_LINK_ELFFILE_H
#define REGBENCH_WORKERS_TOOLCHAIN_LINK_ELFFILE_H

#include "llvm/Object/ELF.h"

namespace regbench::toolchain {

/// It points into the file's bytes, which have to be aligned.
struct ElfFile {
  using Format = llvm::object::ELF64LEFile;
  using Section = Format::Elf_Shdr;
  using Symbol = Format::Elf_Sym;

  /// \p Table is the type of the symbol table to read.
  static llvm::Expected<ElfFile> read(llvm::StringRef Bytes,
                                      unsigned Table = llvm::ELF::SHT_SYMTAB);

  llvm::Expected<llvm::StringRef> nameOf(const Section &Named) const {
    return Elf.getSectionName(Named, SectionNames);
  }
  llvm::Expected<llvm::StringRef> nameOf(const Symbol &Named) const {
    return Named.getName(SymbolNames);
  }
  bool isInSection(const Symbol &S) const {
    return S.st_shndx != llvm::ELF::SHN_UNDEF &&
           S.st_shndx <
               std::min<size_t>(Sections.size(), llvm::ELF::SHN_LORESERVE);
  }

  Format Elf;
  llvm::ArrayRef<Section> Sections;
  llvm::ArrayRef<Symbol> Symbols;
  llvm::StringRef SectionNames, SymbolNames;
  /// The COMDAT groups. The linker keeps the first group of each name.
  std::vector<llvm::StringRef> Groups;
  /// For each section, its group or nothing.
  std::vector<llvm::StringRef> GroupOf;
};

} // namespace regbench::toolchain

#endif
