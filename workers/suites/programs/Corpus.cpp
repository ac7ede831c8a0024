#include "workers/suites/programs/Corpus.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "support/Globs.h"
#include "support/Process.h"
#include "support/cache/ContentStore.h"
#include "support/cache/Eviction.h"
#include "workers/suites/ModuleFacts.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <google/protobuf/text_format.h>

using namespace llvm;

namespace regbench {

constexpr std::chrono::minutes ClangTimeout(10);

std::string Variant::getDirectory() const {
  return (Target->Name + "/" + Program->name() + "/" + Config->Name).str();
}

static Expected<std::vector<std::string>>
findMatches(const SuiteFiles &Files,
            const google::protobuf::RepeatedPtrField<std::string> &Globs) {
  std::vector<std::string> Matches;
  for (const std::string &Text : Globs) {
    ASSIGN_OR_RETURN(const GlobPattern Glob, parseGlob(Text));
    for (const std::string &Name : make_first_range(Files.Contents))
      if (count(Name, '/') == count(Text, '/') && Glob.match(Name))
        Matches.push_back(Name);
  }
  return Matches;
}

Error Corpus::load() {
  if (!google::protobuf::TextFormat::ParseFromString(
          Files->Contents.find(CorpusManifest)->second, &Manifest))
    return inputError(CorpusManifest + " is malformed; run `regbench setup`");
  for (const v1::CorpusProgram &Program : Manifest.programs()) {
    ASSIGN_OR_RETURN(auto Names, findMatches(*Files, Program.sources()));
    ASSIGN_OR_RETURN(const auto Excluded,
                     findMatches(*Files, Program.excluded_sources()));
    erase_if(Names, [&](StringRef N) { return is_contained(Excluded, N); });
    Sources[Program.name()] = std::move(Names);
  }
  return Error::success();
}

StringRef Corpus::getContent(StringRef Name) const {
  const auto It = Files->Contents.find(Name);
  return It == Files->Contents.end() ? StringRef() : It->second;
}

std::vector<std::string> Corpus::getClangArguments(const Variant &Build,
                                                   StringRef Source) const {
  std::vector<std::string> Args = Build.Target->getClangFlags();
  // Contraction would let a correct change of code change the results.
  append_values(Args, Build.Config->ClangLevel.str(),
                Build.Config->HasDebugInfo ? "-g" : "-g0", "-fPIE",
                "-ffp-contract=off", "-ffile-compilation-dir=.", "-w");
  append_range(Args, Build.Program->flags());
  append_values(Args, "-c", "-emit-llvm", "-o", "-", "./" + Source.str());
  return Args;
}

Expected<std::string> Corpus::computeBitcodeId(const Variant &Build,
                                               StringRef Source) {
  std::string &ToolDigest = ToolDigests[Build.Target];
  if (ToolDigest.empty()) {
    if (!Build.Target->hasHeaders())
      return inputError("install " + Build.Target->Package);
    ASSIGN_OR_RETURN(Clang, findClang(getMaxBitcodeVersion(Context.Toolchain)));
    ASSIGN_OR_RETURN(
        ToolDigest,
        ContentStore(Context.Cache)
            .computeDigest(
                {Clang, Build.Target->getIncludeDirectory() / "features.h"}));
  }
  std::vector<std::string> Parts = getClangArguments(Build, Source);
  append_values(Parts, Digest, ToolDigest);
  return digestOfParts(Parts);
}

Expected<Path> Corpus::extractSources() const {
  const Path Directory = Context.Cache / "corpus" / Digest;
  ASSIGN_OR_RETURN(const Descriptor Lock, lockCachedDirectory(Directory));
  for (const auto &[Name, Content] : Files->Contents)
    if (std::error_code Code;
        std::filesystem::file_size(Directory / Name, Code) != Content.size())
      RETURN_IF_ERROR(writeFile(Directory / Name, Content));
  return Directory;
}

Expected<std::string> Corpus::getBitcode(const Variant &Build,
                                         StringRef Source) {
  ASSIGN_OR_RETURN(const std::string Id, computeBitcodeId(Build, Source));
  const ContentStore Store(Context.Cache / "bitcode");
  if (std::optional<std::string> Cached = Store.readRecord(Id))
    return std::move(*Cached);

  ASSIGN_OR_RETURN(const Path Directory, extractSources());
  Command Compile{.Args = {Clang},
                  .Folder = Directory,
                  .Environment = {"SOURCE_DATE_EPOCH=0"},
                  .InheritEnvironment = false,
                  .View = SandboxView{.Readable = {Directory}},
                  .Timeout = ClangTimeout};
  append_range(Compile.Args, getClangArguments(Build, Source));
  ASSIGN_OR_RETURN(CommandResult Result, runCommand(Compile));
  if (isSentFromOutside(Result.Status.Signal) && !Result.TimedOut)
    return failure("clang was killed while compiling " + Source);
  if (!Result.succeeded() || !isBitcode(Result.Stdout))
    return inputError("clang does not compile " + Source + ": " +
                      toText(getFirstError(Result.Stderr)));
  RETURN_IF_ERROR(Store.writeRecord(Id, Result.Stdout));
  return std::move(Result.Stdout);
}

} // namespace regbench
