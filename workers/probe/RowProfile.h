// The instructions of one row, by chain of callers and by address.

#ifndef REGBENCH_WORKERS_PROBE_ROWPROFILE_H
#define REGBENCH_WORKERS_PROBE_ROWPROFILE_H

#include "support/Error.h"
#include "workers/probe/Protocol.h"

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace regbench {

using Costs = std::map<std::string, uint64_t, std::less<>>;

struct ProfileSymbol {
  uint64_t Address = 0, Size = 0;
  /// Mangled.
  std::string Name;
};

struct RowProfile {
  struct Instruction {
    uint64_t Address;
    uint32_t Weight;
    /// An index of Symbols.
    uint32_t Symbol;
  };

  /// Every block that a frame or a count names is in Blocks, and every frame
  /// follows its parent.
  static llvm::Expected<RowProfile> parse(llvm::StringRef Bytes);

  /// The instructions of each function without its callees, by mangled name.
  Costs sumBySymbol() const;

  std::vector<probe::ProfileFrame> Frames;
  std::vector<probe::ProfileCount> Counts;
  /// In address order.
  std::unordered_map<uint32_t, std::vector<Instruction>> Blocks;
  /// The first stands for code that no symbol covers.
  std::vector<ProfileSymbol> Symbols;
  /// By the mangled name of a function of the compiler's input.
  Costs InputFunctions;
};

} // namespace regbench

#endif
