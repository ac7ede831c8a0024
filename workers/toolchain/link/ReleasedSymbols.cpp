#include "workers/toolchain/link/ReleasedSymbols.h"

#include "support/Error.h"
#include "workers/toolchain/link/ObjectFile.h"

#include <mutex>

using namespace llvm;

namespace regbench::toolchain {

static Error addMember(StringRef Bytes, ReleasedSymbols &Into) {
  ASSIGN_OR_RETURN(const ElfFile File, ElfFile::read(Bytes));
  Into.Groups.insert_range(File.Groups);
  for (const ElfFile::Symbol &Symbol : File.Symbols)
    if (Symbol.isUndefined() || Symbol.getBinding() == ELF::STB_WEAK) {
      ASSIGN_OR_RETURN(const StringRef Name, File.nameOf(Symbol));
      Into.Imports.insert(Name);
    }
  ASSIGN_OR_RETURN(const auto Data, dataSectionsOf(File));
  for (const DataSection &Section : Data)
    if (!Section.Symbol.empty())
      Into.Data.push_back(Section.Symbol.str());
  return Error::success();
}

Expected<std::shared_ptr<const ReleasedSymbols>>
releasedSymbols(const LinkInputs &Inputs, const Cache &Store,
                const std::string &Host) {
  static std::mutex Mutex;
  static std::tuple<ArchiveMembers, FileIds, std::string> CachedKey;
  static std::shared_ptr<const ReleasedSymbols> Cached;
  const std::lock_guard Lock(Mutex);
  const auto Key = std::tie(Inputs.Members, Inputs.BaselineObjects, Host);
  if (Cached && CachedKey == Key)
    return Cached;

  auto Result = std::make_shared<ReleasedSymbols>();
  RETURN_IF_ERROR(forEachMember(Inputs.Members, [&](StringRef Bytes) {
    return addMember(Bytes, *Result);
  }));
  for (const std::string &Digest : make_second_range(Inputs.BaselineObjects)) {
    ASSIGN_OR_RETURN(const std::string Bytes, Store.readBlob(Digest));
    RETURN_IF_ERROR(addMember(Bytes, *Result));
  }
  CachedKey = Key;
  return Cached = std::move(Result);
}

} // namespace regbench::toolchain
