#include "workers/toolchain/link/Archives.h"

#include "support/Error.h"
#include "workers/toolchain/Release.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ArchiveWriter.h"

using namespace llvm;

namespace regbench::toolchain {
namespace {

/// One of the release's archives, mapped into memory.
struct OpenArchive {
  std::unique_ptr<MemoryBuffer> Buffer;
  /// Each is identified by its name.
  std::vector<MemoryBufferRef> Members;
};

Expected<OpenArchive> openArchive(StringRef Name) {
  OpenArchive Result;
  ASSIGN_OR_RETURN(Result.Buffer, mapFile(releaseArchive(Name)));
  ASSIGN_OR_RETURN(const auto Archive, object::Archive::create(*Result.Buffer));
  Error Broken = Error::success();
  for (const object::Archive::Child &Child : Archive->children(Broken)) {
    ASSIGN_OR_RETURN(Result.Members.emplace_back(), Child.getMemoryBufferRef());
  }
  RETURN_IF_ERROR(std::move(Broken));
  return Result;
}

/// Calls \p Visit with each archive and the members that are taken from it.
Error forEachArchive(const ArchiveMembers &Wanted,
                     function_ref<Error(const std::string &Name, bool Whole,
                                        ArrayRef<MemoryBufferRef>)>
                         Visit) {
  for (const auto &[Name, Taken] : Wanted) {
    ASSIGN_OR_RETURN(OpenArchive Archive, openArchive(Name));
    const size_t Dropped =
        std::erase_if(Archive.Members, [&](MemoryBufferRef Member) {
          return !is_contained(Taken, Member.getBufferIdentifier());
        });
    RETURN_IF_ERROR(Visit(Name, Dropped == 0, Archive.Members));
  }
  return Error::success();
}

} // namespace

Expected<StringSet<>> archiveMembers(StringRef Name) {
  StringSet<> Names;
  std::error_code Ignored;
  if (!std::filesystem::is_regular_file(releaseArchive(Name), Ignored))
    return Names;
  ASSIGN_OR_RETURN(const OpenArchive Archive, openArchive(Name));
  for (MemoryBufferRef Member : Archive.Members)
    Names.insert(Member.getBufferIdentifier());
  return Names;
}

Error forEachMember(const ArchiveMembers &Wanted,
                    function_ref<Error(StringRef)> Visit) {
  std::string Aligned;
  return forEachArchive(Wanted,
                        [&](const std::string &, bool,
                            ArrayRef<MemoryBufferRef> Members) -> Error {
                          for (MemoryBufferRef Member : Members)
                            RETURN_IF_ERROR(
                                Visit(Aligned = Member.getBuffer()));
                          return Error::success();
                        });
}

Expected<std::vector<std::string>> writeArchives(const ArchiveMembers &Wanted,
                                                 const Path &Draft) {
  std::vector<std::string> Files;
  RETURN_IF_ERROR(forEachArchive(
      Wanted,
      [&](const std::string &Name, bool Whole,
          ArrayRef<MemoryBufferRef> Members) -> Error {
        Files.push_back(Whole ? releaseArchive(Name).string() : Name);
        if (Whole)
          return Error::success();
        const std::vector<NewArchiveMember> Copies(Members.begin(),
                                                   Members.end());
        ASSIGN_OR_RETURN(const auto Bytes,
                         writeArchiveToBuffer(Copies,
                                              SymtabWritingMode::NoSymtab,
                                              object::Archive::K_GNU,
                                              /*Deterministic=*/true,
                                              /*Thin=*/false));
        return writeFile(Draft / Name, Bytes->getBuffer());
      }));
  return Files;
}

} // namespace regbench::toolchain
