#include "workers/probe/runtime/Modules.h"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

namespace regbench::probe {
namespace {

Array<Module, 1024> Loaded;

int addModule(dl_phdr_info *Info, size_t, void *) {
  Module M{.File = *Info->dlpi_name ? Info->dlpi_name : "/proc/self/exe",
           .Bias = Info->dlpi_addr,
           .Start = ~Address(0),
           .CodeStart = ~Address(0)};
  for (const Elf64_Phdr &Segment :
       std::span(Info->dlpi_phdr, Info->dlpi_phnum)) {
    if (Segment.p_type != PT_LOAD)
      continue;
    const Address Start = M.Bias + Segment.p_vaddr;
    M.Start = std::min(M.Start, Start);
    M.End = std::max(M.End, Start + Segment.p_memsz);
    if (Segment.p_flags & PF_X) {
      M.CodeStart = std::min(M.CodeStart, Start);
      M.CodeEnd = std::max(M.CodeEnd, Start + Segment.p_memsz);
    }
  }
  Loaded.add(M);
  return 0;
}

void visitImage(const Module &M, Address Image, void (*Visit)(const Symbol &)) {
  const Elf64_Ehdr &Header = *at<Elf64_Ehdr>(Image);
  const std::span Sections(at<Elf64_Shdr>(Image + Header.e_shoff),
                           Header.e_shnum);
  const Elf64_Shdr *Table = nullptr;
  for (const Elf64_Shdr &Section : Sections)
    if (Section.sh_type == SHT_SYMTAB ||
        (Section.sh_type == SHT_DYNSYM && !Table))
      Table = &Section;
  if (!Table)
    return;
  const char *Names = at<char>(Image + Sections[Table->sh_link].sh_offset);
  for (const Elf64_Sym &Entry :
       std::span(at<Elf64_Sym>(Image + Table->sh_offset),
                 Table->sh_size / sizeof(Elf64_Sym))) {
    const unsigned Type = ELF64_ST_TYPE(Entry.st_info);
    if (Entry.st_shndx != SHN_UNDEF && (Type == STT_FUNC || Type == STT_OBJECT))
      Visit({Names + Entry.st_name, M.Bias + Entry.st_value, Entry.st_size});
  }
}

} // namespace

std::span<const Module> modules() {
  // The arena is not inherited by a fork, so forks must not come here.
  if (!Loaded.size())
    ::dl_iterate_phdr(addModule, nullptr);
  return {Loaded.begin(), Loaded.size()};
}

const Module *moduleOfCode(Address Where) {
  for (const Module &M : modules())
    if (Where >= M.CodeStart && Where < M.CodeEnd)
      return &M;
  return nullptr;
}

void forEachSymbol(void (*Visit)(const Symbol &)) {
  for (const Module &M : modules()) {
    const int File = ::open(M.File, O_RDONLY);
    if (File < 0)
      continue; // The vDSO has no file.
    const size_t Bytes = ::lseek(File, 0, SEEK_END);
    void *Image = ::mmap(nullptr, Bytes, PROT_READ, MAP_PRIVATE, File, 0);
    ::close(File);
    if (Image == MAP_FAILED)
      continue;
    visitImage(M, addressOf(Image), Visit);
    ::munmap(Image, Bytes);
  }
}

} // namespace regbench::probe
