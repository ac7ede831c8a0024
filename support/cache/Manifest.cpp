#include "support/cache/Manifest.h"

#include "support/Error.h"
#include "support/cache/ContentStore.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
namespace fs = std::filesystem;

namespace regbench {

constexpr const char *ManifestName = "regbench-manifest";

Error writeManifest(const Path &Directory) {
  std::string Manifest;
  std::error_code Code;
  for (fs::recursive_directory_iterator It(Directory, Code), End; It != End;
       It.increment(Code))
    if (const uint64_t Size = It->file_size(Code);
        !Code && It->path().filename() != ManifestName)
      Manifest += utostr(Size) + ' ' +
                  It->path().lexically_relative(Directory).string() + '\0';
  const ContentStore Store(Directory);
  if (Store.readRecord(ManifestName) == Manifest)
    return Error::success();
  ASSIGN_OR_RETURN(const Descriptor Handle, openFile(Directory, O_RDONLY));
  if (::syncfs(Handle.get()) != 0)
    return errnoError("flush " + Directory.string());
  return Store.writeRecord(ManifestName, Manifest);
}

bool matchesManifest(const Path &Directory) {
  const auto Manifest = ContentStore(Directory).readRecord(ManifestName);
  return Manifest && all_of(split(*Manifest, '\0'), [&](StringRef Line) {
           const auto [Size, Name] = Line.split(' ');
           std::error_code Code;
           return Line.empty() ||
                  Size == utostr(fs::file_size(Directory / Name.str(), Code));
         });
}

Error removeManifest(const Path &Directory) {
  return removeAll(Directory / ManifestName);
}

} // namespace regbench
