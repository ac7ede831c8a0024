// The object files of both sides, and their way from worker to worker.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_COMPILEDPAIR_H
#define REGBENCH_WORKERS_TOOLCHAIN_COMPILEDPAIR_H

#include "workers/toolchain/link/Linker.h"

#include <set>

namespace regbench::toolchain {

struct CompiledSide {
  std::string Version;
  LinkInputs Inputs;
  /// The digest of the companion's object file, or why there is none.
  std::string Companion;
  std::string CompanionError;
  int64_t AssertionUnitCount = 0;
};

/// All that it takes to link either side's llc.
struct CompiledPair {
  v1::BaselineInfo Baseline;
  std::string RecipeDigest;
  /// See Builder::configurePrecompiledHeaders.
  bool UsesCommonHeaders = false;
  CompiledSide Base;
  CompiledSide Head;

  /// The digests of the object files.
  std::set<std::string> blobs() const;
};

std::string toRecord(const CompiledPair &Pair);
std::optional<CompiledPair> fromRecord(llvm::StringRef Record);

/// Hands on the pair's record and objects, and gives the record's digest.
llvm::Expected<std::string> publish(const CompiledPair &Pair,
                                    const ToolchainOptions &Options);

/// Brings the objects that this worker lacks into its cache.
llvm::Expected<CompiledPair> fetchPublished(llvm::StringRef Record,
                                            const ToolchainOptions &Options);

} // namespace regbench::toolchain

#endif
