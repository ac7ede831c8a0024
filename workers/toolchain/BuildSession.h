// Chooses a request's baseline, and configures both sides as that is
// configured.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_BUILDSESSION_H
#define REGBENCH_WORKERS_TOOLCHAIN_BUILDSESSION_H

#include "workers/toolchain/Builder.h"

namespace regbench::toolchain {

class BuildOutputs;

/// What a pair is compiled with, besides its release flags.
enum class Instrumentation {
  None,
  /// Line tables for the edited source files.
  LineTables,
  /// Assertions and line tables for every unit that is compiled.
  Assertions
};

struct PairRequest {
  SourcePair Sources;
  std::vector<std::string> Targets;
  ToolchainOptions Options;
  std::shared_ptr<const HostToolchain> Host;
  /// The base's commit. Empty if the base has a patch.
  std::string BaseCommit;
  /// Set if the user's build directory is the baseline.
  std::shared_ptr<BuildOutputs> UserBuild;
  Instrumentation Added = Instrumentation::None;
  /// If set, the other side is not compiled.
  v1::Side OnlySide = v1::SIDE_UNSPECIFIED;
  /// Whether a header may differ only when assertions are enabled.
  bool ChangesAssertions = false;
  /// Compiled even if they are not affected.
  std::set<std::string> ExtraSources;
};

/// The configured trees of a request, for as long as it holds the workspace.
struct BuildSession {
  Workspace &Work;
  Baseline &Reused;
  Builder &Build;
  Tree &Base;
  Tree &Head;
  /// The requested targets, and the shared scope.
  Scopes Linked;

  /// The files that differ between the base and the head.
  std::set<std::string> listEditedFiles() const {
    return {std::from_range,
            differingFiles(Base.Files.Sources, Head.Files.Sources)};
  }
};

/// Calls \p Body, and attributes a failed step to the head only if the base
/// passes it.
llvm::Error
withBuildSession(const PairRequest &Request, const BuildProgress &Progress,
                 const std::stop_token &Stop,
                 llvm::function_ref<llvm::Error(BuildSession &)> Body);

} // namespace regbench::toolchain

#endif
