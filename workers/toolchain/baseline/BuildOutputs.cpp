#include "workers/toolchain/baseline/BuildOutputs.h"

#include "support/Arguments.h"
#include "support/Bytes.h"
#include "support/Error.h"
#include "workers/toolchain/Release.h"
#include "workers/toolchain/source/Checkout.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <sys/stat.h>

using namespace llvm;

namespace regbench::toolchain {

namespace {

using Timestamp = BuildOutputs::Timestamp;

/// Zero if \p File does not exist.
Timestamp getChangeTime(const Path &File) {
  struct stat Status = {};
  ::stat(File.c_str(), &Status);
  return {Status.st_ctim.tv_sec, Status.st_ctim.tv_nsec};
}

/// The path of the output \p Name in the build directory.
std::string getRelativePath(StringRef Name) {
  Name.consume_front("build/");
  return Name.str();
}

/// \p Args without the program and its launcher, and without what concerns only
/// diagnostics, debug information and precompiled headers.
std::vector<std::string> selectSignificantFlags(ArrayRef<std::string> Args) {
  static const Regex Ignored(
      "^-(W|g|f(no-)?pch|fdiagnostics|fcolor|f[a-z]*-prefix-map)|^-(Xclang|"
      "include|include-pch|w)$|cmake_pch");
  std::vector<std::string> Flags;
  for (const std::string &Arg :
       Args.drop_until([](StringRef Word) { return Word.starts_with("-"); }))
    if (!Ignored.match(Arg))
      Flags.push_back(Arg);
  return Flags;
}

/// The unit of \p Graph that precompiles a header for \p Source. Empty for
/// none.
std::string findPrecompiledHeader(const CommandGraph &Graph,
                                  const Unit &Source) {
  for (const StringRef Arg : Source.Args)
    if (Arg.contains("cmake_pch"))
      for (const char *Extension : {".pch", ".gch"})
        if (const std::string Name = getRelativePath(Arg) + Extension;
            Graph.Units.contains(Name))
          return Name;
  return "";
}

std::string escapeForNinja(StringRef Text) {
  std::string Escaped;
  for (const char Character : Text)
    Escaped += (StringRef("$ :").contains(Character) ? "$" : "") +
               std::string(1, Character);
  return Escaped;
}

} // namespace

bool BuildOutputs::Output::matches(ArrayRef<std::string> Args,
                                   const Snapshot &Files) const {
  return IsCurrent && Flags == selectSignificantFlags(Args) &&
         all_of(Inputs, [&](const Input *File) {
           return Files.getContentId(File->Name) == File->ContentId;
         });
}

BuildOutputs::BuildOutputs(BuildDirectory Directory)
    : Directory(std::move(Directory)) {
  timespec Now;
  ::clock_gettime(CLOCK_REALTIME_COARSE, &Now);
  OpenTime = {Now.tv_sec, Now.tv_nsec};
}

const BuildOutputs::Input *BuildOutputs::readInput(StringRef File) {
  const auto [It, IsNew] = InputsByPath.try_emplace(File);
  // The commit id in VCSRevision.h is the same on both sides, whichever it is.
  if (!IsNew || File.contains("cmake_pch") || File.ends_with("/VCSRevision.h"))
    return It->second;
  const Path Absolute = (Directory.getPath() / File.str()).lexically_normal();
  const std::string InBuild = Absolute.lexically_relative(Directory.getPath());
  const std::string InSource =
      Absolute.lexically_relative(Directory.getSourceRoot());
  const bool IsSource =
      isContainedPath(InSource) &&
      (!isContainedPath(InBuild) || InSource.size() < InBuild.size());
  if (!IsSource && !isContainedPath(InBuild))
    return nullptr;
  const std::string Content =
      expectedToOptional(readFile(Absolute)).value_or("");
  return It->second = &Inputs.emplace_back(
             IsSource ? "src/" + InSource : "build/" + InBuild,
             IsSource ? computeGitBlobId(Content) : digestOf(Content),
             getChangeTime(Absolute));
}

// The directory's own manifest would have Ninja run CMake first, and call an
// object stale whenever TableGen is. This one has only each output's command,
// so Ninja compares just that command and the recorded inputs with copies of
// its logs.
Error BuildOutputs::readDependencies(
    const std::map<std::string, StringRef> &Commands) {
  ASSIGN_OR_RETURN(const ScratchFolder Scratch, ScratchFolder::create());
  std::error_code Code;
  for (const char *Log : {".ninja_log", ".ninja_deps"})
    std::filesystem::copy_file(Directory.getPath() / Log, Scratch / Log, Code);
  std::string Manifest =
      "builddir = " + escapeForNinja(Scratch.path().native()) +
      "\nrule step\n command = $line\n description = $name\n deps = gcc\n "
      "depfile = $builddir/absent.d\n";
  StringMap<Output *> OutputsByPath;
  for (const auto &[Name, Line] : Commands) {
    OutputsByPath[getRelativePath(Name)] = &Outputs[Name];
    Manifest +=
        formatv("build {0}: step\n name = {0}\n line = {1}\n restat = {2}\n",
                escapeForNinja(getRelativePath(Name)), escapeForNinja(Line),
                Name.starts_with("build/") ? "1" : "");
  }
  const Path ManifestFile = Scratch / "check.ninja";
  RETURN_IF_ERROR(writeFile(ManifestFile, Manifest));

  ASSIGN_OR_RETURN(const CommandResult Listing,
                   Directory.runNinja({"-f", ManifestFile, "-t", "deps"}));
  Output *Current = nullptr;
  for (StringRef Line : split(Listing.Stdout, '\n')) {
    if (!Line.consume_front("    ")) {
      if ((Current = OutputsByPath.lookup(Line.split(": #deps").first)))
        Current->IsCurrent = true;
    } else if (const Input *File = Current ? readInput(Line) : nullptr) {
      Current->Inputs.push_back(File);
    }
  }
  ASSIGN_OR_RETURN(const CommandResult DryRun,
                   Directory.runNinja({"-f", ManifestFile}));
  if (!Listing.succeeded() || !DryRun.succeeded())
    return inputError("Ninja cannot read the logs of " +
                      Directory.getPath().string() + ": " +
                      toText(Listing.Stderr + DryRun.Stderr));
  for (const StringRef Line : split(DryRun.Stdout, '\n'))
    if (Output *Stale = OutputsByPath.lookup(Line))
      Stale->IsCurrent = false;
  return Error::success();
}

Error BuildOutputs::examineProgram(const std::string &Program) {
  if (!ExaminedPrograms.insert(Program).second)
    return Error::success();
  ASSIGN_OR_RETURN(const std::string Text, Directory.listCommands(Program));
  const auto Lines = to_vector(split(Text, '\n'));
  const CommandGraph Graph = Directory.parseCommands(Text);
  std::map<std::string, StringRef> Commands;
  for (const auto &[Name, Index] : Graph.LineIndexes) {
    const Path File = Directory.getPath() / getRelativePath(Name);
    if (Outputs.contains(Name) || getChangeTime(File) == Timestamp())
      continue;
    Commands[Name] = Lines[Index];
    Output &Added = Outputs[Name];
    Added.ChangeTime = getChangeTime(File);
    if (const auto It = Graph.Units.find(Name); It != Graph.Units.end()) {
      Added.Flags = selectSignificantFlags(It->second.Args);
      Added.HasDebugInfo = any_of(
          It->second.Args, [](StringRef Arg) { return Arg.starts_with("-g"); });
      continue;
    }
    Added.Flags = selectSignificantFlags(Graph.Generators.at(Name).Args);
    // TableGen leaves an unchanged output alone, but rewrites its list of
    // inputs.
    Added.ChangeTime =
        std::max(Added.ChangeTime, getChangeTime(File.string() + ".d"));
    for (const std::string &Word : splitCommandLine(Lines[Index]))
      if (Word.ends_with("-tblgen"))
        ToolTimes[Name] = getChangeTime(Directory.getPath() / Word);
      else if (const Input *Main =
                   Word.ends_with(".td") ? readInput(Word) : nullptr)
        Added.Inputs.push_back(Main);
  }
  if (Commands.empty())
    return Error::success();
  RETURN_IF_ERROR(readDependencies(Commands));

  for (const std::string &Name : make_first_range(Commands)) {
    Output &Added = Outputs[Name];
    Added.IsCurrent &= Added.ChangeTime <= OpenTime &&
                       ToolTimes.lookup(Name) <= Added.ChangeTime &&
                       all_of(Added.Inputs, [&](const Input *File) {
                         return File->ChangeTime <= Added.ChangeTime;
                       });
  }
  // GCC does not list what a precompiled header has read.
  for (const auto &[Name, Source] : Graph.Units) {
    const std::string HeaderName = findPrecompiledHeader(Graph, Source);
    if (!Commands.contains(Name) || HeaderName.empty() || HeaderName == Name)
      continue;
    Output &Added = Outputs[Name];
    const Output *Header = findOutput(HeaderName);
    Added.IsCurrent &=
        Header && Header->IsCurrent && Header->ChangeTime <= Added.ChangeTime;
    if (Header && HeaderName.ends_with(".gch"))
      append_range(Added.Inputs, Header->Inputs);
  }
  return Error::success();
}

const BuildOutputs::Output *
BuildOutputs::findOutput(const std::string &Name) const {
  const auto It = Outputs.find(Name);
  return It == Outputs.end() ? nullptr : &It->second;
}

Expected<std::string> BuildOutputs::importObject(const std::string &Name,
                                                 const Cache &Store) const {
  if (const std::lock_guard Lock(Mutex); ImportedObjects.contains(Name))
    return ImportedObjects[Name];
  const Output &Object = Outputs.at(Name);
  const Path File = Directory.getPath() / Name;
  const Path RecordName = Path("imports") / computeStatusDigest({File});
  std::string Digest = Store.readRecord(RecordName).value_or("");
  if (!Store.hasBlob(Digest)) {
    Expected<std::string> Content =
        Object.HasDebugInfo
            ? commandOutput({.Args = {releaseTools() / "llvm-objcopy",
                                      "--strip-debug", File, "-"}})
            : readFile(File);
    Digest.clear();
    if (const auto Bytes = expectedToOptional(std::move(Content))) {
      ASSIGN_OR_RETURN(Digest, Store.addBlob(Tier::Private, *Bytes));
      if (Object.HasDebugInfo)
        RETURN_IF_ERROR(Store.writeRecord(Tier::Private, RecordName, Digest));
    }
  }
  const std::lock_guard Lock(Mutex);
  return ImportedObjects[Name] =
             getChangeTime(File) == Object.ChangeTime ? Digest : "";
}

Expected<FileIds> BuildOutputs::importGeneratedFiles(const std::string &Name,
                                                     const Cache &Store) {
  const Path Main = Directory.getPath() / getRelativePath(Name);
  FileIds Files;
  std::error_code Code;
  // A run can write further files, such as XGenRegisterInfoEnums.inc.
  for (const auto &Entry :
       std::filesystem::directory_iterator(Main.parent_path(), Code)) {
    const std::string Sibling =
        Path(Name).parent_path() / Entry.path().filename();
    if (Sibling != Name &&
        (Outputs.contains(Sibling) || Entry.path().extension() != ".inc" ||
         !Entry.path().stem().native().starts_with(Main.stem().native())))
      continue;
    ASSIGN_OR_RETURN(const std::string Content, readFile(Entry.path()));
    if (getChangeTime(Entry.path()) > OpenTime)
      return FileIds();
    ASSIGN_OR_RETURN(Files[Sibling], Store.addBlob(Tier::Private, Content));
  }
  return Files;
}

} // namespace regbench::toolchain
