#include "workers/toolchain/impact/Changes.h"

#include "support/Error.h"
#include "workers/toolchain/impact/Pieces.h"
#include "workers/toolchain/link/ElfFile.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regbench::toolchain {
namespace {

/// The addresses of each name in a symbol table. Local names can have several.
using SymbolTable = StringMap<SmallVector<uint64_t, 1>>;

Expected<SymbolTable> symbolsOf(const Path &Program, unsigned Table) {
  ASSIGN_OR_RETURN(const auto Mapped, mapFile(Program));
  ASSIGN_OR_RETURN(const ElfFile File,
                   ElfFile::read(Mapped->getBuffer(), Table));
  SymbolTable Symbols(File.Symbols.size());
  for (const ElfFile::Symbol &Symbol : File.Symbols) {
    ASSIGN_OR_RETURN(const StringRef Name, File.nameOf(Symbol));
    if (Table == ELF::SHT_SYMTAB || File.isInSection(Symbol))
      Symbols[Name].push_back(Symbol.st_value);
  }
  return Symbols;
}

Expected<Pieces> piecesOf(const FileIds &Objects,
                          const ReleasedSymbols &Release, const Cache &Store) {
  Pieces Result{KeptGroups(Release)};
  for (const auto &[Unit, Digest] : Objects) {
    ASSIGN_OR_RETURN(const std::string Bytes, Store.readBlob(Digest));
    RETURN_IF_ERROR(Result.add(Unit, Bytes));
  }
  return Result;
}

/// The keys of the base's pieces that differ, or that refer to data that does.
StringSet<> changedPieces(const Pieces &Base, const Pieces &Head) {
  StringMap<std::vector<StringRef>> Users;
  std::vector<StringRef> Pending;
  for (const auto &[Key, Own] : Base.ByKey) {
    for (const std::string &Used : Own.Uses)
      Users[Used].push_back(Key);
    const auto Other = Head.ByKey.find(Key);
    if (Other == Head.ByKey.end() || Other->second.Digest != Own.Digest)
      Pending.push_back(Key);
  }
  StringSet<> Changed;
  while (!Pending.empty()) {
    const StringRef Key = Pending.back();
    Pending.pop_back();
    const Piece &Own = Base.ByKey.at(Key);
    if (!Changed.insert(Key).second || Own.IsCode)
      continue;
    append_range(Pending, Users[Key]);
    for (const std::string &Name : Own.Exports)
      append_range(Pending, Users[Name]);
  }
  return Changed;
}

/// Whether the head newly defines a name that unchanged code might use.
bool takesOverAName(const Pieces &Base, const Pieces &Head,
                    const SymbolTable &InBase, const SymbolTable &Dynamic) {
  for (const auto &[Key, Own] : Head.ByKey) {
    const auto Before = Base.ByKey.find(Key);
    for (const std::string &Name : Own.Exports)
      if ((Before == Base.ByKey.end() ||
           !is_contained(Before->second.Exports, Name)) &&
          (InBase.contains(Name) || Dynamic.contains(Name)))
        return true;
  }
  return false;
}

} // namespace

Expected<CodeChanges> findChanges(const CompiledPair &Pair,
                                  const PerSide<Path> &Programs,
                                  const Cache &Store, const std::string &Host) {
  const LinkInputs &BaseInputs = Pair.Base.Inputs;
  const LinkInputs &HeadInputs = Pair.Head.Inputs;
  ASSIGN_OR_RETURN(const auto Release,
                   releasedSymbols(BaseInputs, Store, Host));
  ASSIGN_OR_RETURN(const Pieces Base,
                   piecesOf(BaseInputs.Objects, *Release, Store));
  ASSIGN_OR_RETURN(const Pieces Head,
                   piecesOf(HeadInputs.Objects, *Release, Store));
  ASSIGN_OR_RETURN(const SymbolTable InBase,
                   symbolsOf(Programs.Base, ELF::SHT_SYMTAB));
  ASSIGN_OR_RETURN(const SymbolTable BaseDynamic,
                   symbolsOf(Programs.Base, ELF::SHT_DYNSYM));
  ASSIGN_OR_RETURN(const SymbolTable HeadDynamic,
                   symbolsOf(Programs.Head, ELF::SHT_DYNSYM));

  const StringSet<> Changed = changedPieces(Base, Head);
  CodeChanges Result;
  Result.Complete =
      BaseInputs.Members == HeadInputs.Members &&
      BaseInputs.BaselineObjects == HeadInputs.BaselineObjects &&
      BaseInputs.SystemLibraries == HeadInputs.SystemLibraries &&
      Base.Roots == Head.Roots &&
      none_of(Base.Roots,
              [&](StringRef Key) { return Changed.contains(Key); }) &&
      !takesOverAName(Base, Head, InBase, HeadDynamic);
  for (const auto &[Key, Own] : Base.ByKey) {
    const bool Differs = Changed.contains(Key);
    for (const std::string &Name : Own.Functions)
      for (const uint64_t Address : InBase.lookup(Name))
        Result.Functions[Address] |= Differs;
    if (!Differs)
      continue;
    // Nothing shows when the release reads a variable, or when a shared library
    // calls a function before the program starts.
    for (const std::string &Name : Own.Exports)
      Result.Complete &= !BaseDynamic.contains(Name) &&
                         (Own.IsCode || !Release->Imports.contains(Name));
    if (Own.IsCode)
      Result.Complete &=
          !Own.Functions.empty() && all_of(Own.Functions, [&](StringRef Name) {
            return InBase.contains(Name);
          });
  }
  return Result;
}

} // namespace regbench::toolchain
