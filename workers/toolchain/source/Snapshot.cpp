#include "workers/toolchain/source/Snapshot.h"

#include "support/Error.h"
#include "support/MergeBase.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regbench::toolchain {

static bool startsWithAny(StringRef File, ArrayRef<StringRef> Prefixes) {
  return any_of(Prefixes, [&](StringRef P) { return File.starts_with(P); });
}

bool isOnIncludePath(StringRef File) {
  return startsWithAny(File, {"build/", "src/libc/", "src/llvm/include/",
                              "src/llvm/lib/", "src/llvm/tools/llc/",
                              "src/llvm/utils/TableGen/", "src/third-party/"});
}

static bool isNeededToBuild(StringRef File) {
  return !startsWithAny(
      File, {"llvm/test/", "llvm/unittests/", "llvm/docs/", "llvm/examples/",
             "llvm/benchmarks/", "llvm/utils/gn/", "llvm/utils/lit/",
             "third-party/benchmark/", "third-party/unittest/"});
}

static Expected<VersionTuple> versionOf(const Snapshot &Files) {
  if (!Files.Sources.contains("src/llvm/tools/llc/llc.cpp"))
    return inputError(Files.Name + " is not an LLVM tree: it has no "
                                   "llvm/tools/llc; name a checkout of "
                                   "llvm-project");
  unsigned Parts[3] = {};
  // The version moved to this file in LLVM 19.
  const auto File = Files.Sources.find("src/cmake/Modules/LLVMVersion.cmake");
  if (File != Files.Sources.end()) {
    ASSIGN_OR_RETURN(std::string Text, Files.Source.Repository.output(
                                           {"cat-file", "blob", File->second}));
    const StringRef Names[] = {"MAJOR", "MINOR", "PATCH"};
    SmallVector<StringRef> Match;
    for (auto [Name, Part] : zip(Names, Parts))
      if (Regex(("set\\(LLVM_VERSION_" + Name + " +([0-9]+)").str())
              .match(Text, &Match))
        to_integer(Match[1], Part);
  }
  if (Parts[0] < OldestLLVM)
    return inputError(Files.Name + " is older than LLVM " + Twine(OldestLLVM) +
                      " or lacks the top-level cmake/ folder; rebase it onto a "
                      "newer llvm-project");
  return VersionTuple(Parts[0], Parts[1], Parts[2]);
}

Snapshot::Snapshot(SourceTree Source, v1::Side Side)
    : Source(std::move(Source)), Side(Side),
      Name(Side == v1::SIDE_BASE   ? "the base"
           : Side == v1::SIDE_HEAD ? "the head"
                                   : "the release") {}

Expected<std::map<std::string, std::string>>
listBuildFiles(const SourceTree &Source) {
  // After LLVM 22, llvm/ includes some of libc's headers.
  ASSIGN_OR_RETURN(
      auto Files,
      Source.Repository.listFiles(
          Source.Tree, {"cmake", "llvm", "third-party", "libc/hdr",
                        "libc/include", "libc/shared", "libc/src/__support"}));
  std::erase_if(Files, [](const auto &File) {
    return !isNeededToBuild(File.first) || !isContainedPath(File.first);
  });
  return Files;
}

Expected<Snapshot> Snapshot::read(const SourceTree &Source, v1::Side Side) {
  ASSIGN_OR_RETURN(const auto Listed, listBuildFiles(Source));
  Snapshot Result(Source, Side);
  for (const auto &[InRepository, Id] : Listed) {

    const std::string File = "src/" + InRepository;
    Result.Sources[File] = Id;
    if (isOnIncludePath(File))
      Result.Namesakes[sys::path::filename(File)] += ":" + File;
  }
  ASSIGN_OR_RETURN(Result.Version, versionOf(Result));
  return Result;
}

StringRef Snapshot::getContentId(StringRef File) const {
  const FileIds &Files = File.starts_with("src/") ? Sources : Generated;
  const auto It = Files.find(File);
  return It == Files.end() ? StringRef() : It->second;
}

std::string Snapshot::idOf(StringRef File) const {
  return getContentId(File).str() + Namesakes.lookup(sys::path::filename(File));
}

bool Snapshot::hasTarget(StringRef Target) const {
  return Sources.contains(
      ("src/llvm/lib/Target/" + Target + "/CMakeLists.txt").str());
}

std::string serialize(const FileIds &Files) {
  std::string Text;
  for (const auto &[File, Id] : Files)
    Text += Id + ' ' + File + '\0';
  return Text;
}

FileIds parseFileIds(StringRef Text) {
  FileIds Files;
  for (StringRef Entry : split(Text, '\0'))
    if (const auto [Id, File] = Entry.split(' '); !File.empty())
      Files[File.str()] = Id;
  return Files;
}

std::vector<std::string> differingFiles(const FileIds &A, const FileIds &B) {
  std::vector<std::pair<std::string, std::string>> Entries;
  std::set_symmetric_difference(A.begin(), A.end(), B.begin(), B.end(),
                                std::back_inserter(Entries));
  auto Files = to_vector_of<std::string>(make_first_range(Entries));
  return {Files.begin(), unique(Files)};
}

} // namespace regbench::toolchain
