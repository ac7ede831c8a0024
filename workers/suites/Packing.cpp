#include "workers/suites/Packing.h"

#include "regbench/v1/measurement.pb.h"
#include "support/Bytes.h"
#include "support/Error.h"
#include "support/FileSets.h"
#include "workers/suites/ModuleFacts.h"
#include "workers/suites/lit/Script.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <map>
#include <set>

using namespace llvm;
namespace fs = std::filesystem;

namespace regbench {
namespace {

/// Leaves room for the names within what a frame may expand to.
constexpr uintmax_t MaxSuiteBytes = MaxDecompressedBytes / 8 * 7;
constexpr size_t MaxEntries = 1000000;

Error unreadable(const Path &File, const Twine &Why) {
  return inputError("cannot read " + File.string() + ": " + Why +
                    "; check its name and permissions");
}

/// \p Name with each byte that is not valid UTF-8 written as %XX, so that
/// distinct names stay distinct.
std::string escapeName(StringRef Name) {
  std::string Escaped;
  for (size_t Offset = 0; !json::isUTF8(Name, &Offset);
       Name = Name.drop_front(Offset + 1))
    Escaped +=
        Name.take_front(Offset).str() + "%" + toHex(Name.substr(Offset, 1));
  return Escaped + Name.str();
}

class Packer {
public:
  explicit Packer(Path Root) : Root(std::move(Root)) {}

  Error addModule(const std::string &Name) {
    RETURN_IF_ERROR(add(Name));
    const std::string &Content = Files[escapeName(Name)];
    if (isBitcode(Content))
      return Error::success();
    std::error_code Ignored;
    for (const bool Assertions : {false, true})
      for (const lit::Pipeline &Step :
           lit::parseScript(Name, Content, lit::Features(Assertions)).Steps)
        for (const lit::SimpleCommand &Command : Step.Commands)
          for (const std::string &Source : Command.Sources)
            if (isContainedPath(Source) &&
                fs::is_regular_file(Root / Source, Ignored))
              RETURN_IF_ERROR(add(Source));
    return Error::success();
  }

  /// Adds the modules under \p Directory, apart from hidden files and
  /// directories. It follows symbolic links, except those back to one of \p
  /// Ancestors.
  Error addDirectory(const Path &Directory, std::vector<Path> Ancestors) {
    std::error_code Code, Ignored;
    const Path Canonical = fs::canonical(Root / Directory, Code);
    if (is_contained(Ancestors, Canonical))
      return Error::success();
    Ancestors.push_back(Canonical);
    for (fs::directory_iterator It(Root / Directory, Code), End;
         !Code && It != End; It.increment(Code)) {
      const Path Name = Directory / It->path().filename();
      if (Name.filename().native().starts_with("."))
        continue;
      if (++EntryCount > MaxEntries)
        return inputError(Root.string() + " has more than " +
                          Twine(MaxEntries) +
                          " entries; name a smaller directory");
      if (It->is_directory(Ignored))
        RETURN_IF_ERROR(addDirectory(Name, Ancestors));
      else if (!It->exists(Ignored))
        DanglingLinks.insert(escapeName(Name.native()));
      else if (hasModuleExtension(Name.native()) &&
               It->is_regular_file(Ignored))
        RETURN_IF_ERROR(addModule(Name));
    }
    return Code ? unreadable(Root / Directory, Code.message())
                : Error::success();
  }

  bool isEmpty() const { return Files.empty(); }

  std::string finish() {
    v1::FileSet Set;
    Set.mutable_dangling_links()->Assign(DanglingLinks.begin(),
                                         DanglingLinks.end());
    for (auto &[Name, Content] : Files)
      addFile(Set, Name, std::move(Content));
    return pack(Set);
  }

  Error add(const std::string &Name) {
    const auto [Entry, IsNew] = Files.try_emplace(escapeName(Name));
    if (!IsNew)
      return Error::success();
    std::error_code Code;
    Bytes += fs::file_size(Root / Name, Code);
    if (Code)
      return unreadable(Root / Name, Code.message());
    if (Bytes > MaxSuiteBytes)
      return inputError("the suite " + Root.string() + " is larger than " +
                        Twine(MaxSuiteBytes >> 20) +
                        " MiB; split it into several suites");
    Expected<std::string> Content = readFile(Root / Name);
    if (!Content)
      return inputError(toString(Content.takeError()) +
                        "; check its permissions");
    if (Content->starts_with("version https://git-lfs.github.com/spec/"))
      return inputError(
          (Root / Name).string() +
          " is a Git LFS pointer; run `git lfs pull` to get its content");
    const bool IsText = hasModuleExtension(Name) && !isBitcode(*Content);
    Entry->second =
        IsText ? cleanText(std::move(*Content)) : std::move(*Content);
    return Error::success();
  }

private:
  const Path Root;
  std::map<std::string, std::string> Files;
  std::set<std::string> DanglingLinks;
  size_t EntryCount = 0;
  uintmax_t Bytes = 0;
};

} // namespace

Expected<std::string> packCorpus(const Path &Directory) {
  Packer Suite(Directory);
  std::error_code Code;
  for (fs::recursive_directory_iterator It(Directory, Code), End;
       !Code && It != End; It.increment(Code))
    if (It->is_regular_file(Code) && It->path().filename() != ".stamp")
      RETURN_IF_ERROR(Suite.add(It->path().lexically_relative(Directory)));
  if (Code)
    return unreadable(Directory, Code.message());
  return Suite.finish();
}

Expected<std::string> packFolder(const Path &Folder) {
  std::error_code Ignored;
  const bool IsFile = fs::is_regular_file(Folder, Ignored);
  Packer Suite(IsFile ? Folder.parent_path() : Folder);
  if (!IsFile)
    RETURN_IF_ERROR(Suite.addDirectory("", {}));
  else if (hasModuleExtension(Folder.native()))
    RETURN_IF_ERROR(Suite.addModule(Folder.filename()));
  if (Suite.isEmpty())
    return inputError("no .ll, .bc or .mir file in " + Folder.string() +
                      "; name a folder that has some, or one such file");
  return Suite.finish();
}

} // namespace regbench
