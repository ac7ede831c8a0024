// The sources of whole programs, compiled to bitcode on first use.

#ifndef REGBENCH_WORKERS_SUITES_PROGRAMS_CORPUS_H
#define REGBENCH_WORKERS_SUITES_PROGRAMS_CORPUS_H

#include "regbench/v1/corpus.pb.h"
#include "support/Configs.h"
#include "workers/suites/Suite.h"
#include "workers/suites/programs/CrossTargets.h"

namespace regbench {

/// One way to compile one program.
struct Variant {
  const v1::CorpusProgram *Program;
  const CrossTarget *Target;
  const ProgramConfig *Config;

  /// Such as "X86/lua/O2".
  std::string getDirectory() const;
};

/// Used by one thread at a time. Threads and processes may share its cache.
class Corpus {
public:
  /// \p Files has CorpusManifest, and is the content of the blob \p Digest.
  Corpus(const SuiteContext &Context, std::string Digest,
         std::shared_ptr<const SuiteFiles> Files)
      : Context(Context), Digest(std::move(Digest)), Files(std::move(Files)) {}

  /// Has to be called before the other methods.
  llvm::Error load();

  const v1::Corpus &getManifest() const { return Manifest; }
  const std::vector<std::string> &
  getSources(const v1::CorpusProgram &Program) const {
    return Sources.at(Program.name());
  }
  /// Empty if there is no such file.
  llvm::StringRef getContent(llvm::StringRef Name) const;

  /// Identifies the bitcode of \p Source without compiling it. An InputError
  /// names a package that is missing.
  llvm::Expected<std::string> computeBitcodeId(const Variant &Build,
                                               llvm::StringRef Source);

  /// An InputError if clang rejects \p Source.
  llvm::Expected<std::string> getBitcode(const Variant &Build,
                                         llvm::StringRef Source);

private:
  std::vector<std::string> getClangArguments(const Variant &Build,
                                             llvm::StringRef Source) const;
  llvm::Expected<Path> extractSources() const;

  const SuiteContext &Context;
  const std::string Digest;
  const std::shared_ptr<const SuiteFiles> Files;
  v1::Corpus Manifest;
  std::map<std::string, std::vector<std::string>> Sources;
  Path Clang;
  /// Of clang and of each target's headers.
  std::map<const CrossTarget *, std::string> ToolDigests;
};

} // namespace regbench

#endif
