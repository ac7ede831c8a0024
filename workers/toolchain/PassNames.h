// Finds the passes that a revision has under both pass managers.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_PASSNAMES_H
#define REGBENCH_WORKERS_TOOLCHAIN_PASSNAMES_H

#include "support/Git.h"
#include "support/Rows.h"
#include "workers/toolchain/cache/Cache.h"

namespace regbench::toolchain {

/// Reads the registrations of passes in source files, and pairs them.
class PassRegistrations {
public:
  /// \p Name is the file's path.
  void addFile(llvm::StringRef Name, llvm::StringRef Text);
  PassAliases pairPasses() const;

private:
  struct Registration {
    /// The name on the command line.
    std::string Argument;
    /// For a legacy pass, its row unless the class overrides getPassName.
    std::string Description;
    std::string File;
  };
  /// Each is by class name.
  std::map<std::string, Registration> LegacyPasses, NewPasses;
  std::map<std::string, std::string> OverriddenNames, RunMethodFiles;
  /// From X to the legacy class that llvm::createX returns.
  std::map<std::string, std::string> FactoryClasses;
};

/// The base's names win, so a pass keeps its row if the head removes its legacy
/// form.
llvm::Expected<PassAliases> findPassAliases(const SourcePair &Sources,
                                            const Cache &Store);

} // namespace regbench::toolchain

#endif
