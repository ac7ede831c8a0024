// Reads the data sections of an x86-64 object file, and makes them placeable.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_LINK_OBJECTFILE_H
#define REGBENCH_WORKERS_TOOLCHAIN_LINK_OBJECTFILE_H

#include "workers/toolchain/link/ElfFile.h"

#include <vector>

namespace regbench::toolchain {

struct DataSection {
  unsigned Index = 0;
  llvm::StringRef Name;
  uint64_t Size = 0;
  uint64_t Alignment = 1;
  bool Writable = false;
  /// A symbol that it defines, if there is one.
  llvm::StringRef Symbol;
  /// Whether other units can refer to it.
  bool Global = false;
  /// Its COMDAT group, if it has one.
  llvm::StringRef Group;
};

/// Their strings point into the object file.
llvm::Expected<std::vector<DataSection>> dataSectionsOf(const ElfFile &File);

struct SectionChange {
  unsigned Index = 0;
  std::string Name;
  /// At least the present size.
  uint64_t Size = 0;
};

/// A copy of \p Object with these sections renamed, padded with zeros, and kept
/// from being merged with others.
llvm::Expected<std::string>
changeSections(llvm::StringRef Object, llvm::ArrayRef<SectionChange> Changes);

} // namespace regbench::toolchain

#endif
