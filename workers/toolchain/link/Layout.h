// Chooses addresses for the data of recompiled units.
//
// LLVM hashes addresses, those of pass identities above all, so a datum that
// moves changes instruction counts. The base's data is therefore laid out by
// itself, and the head's is put wherever the base has the same thing.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_LINK_LAYOUT_H
#define REGBENCH_WORKERS_TOOLCHAIN_LINK_LAYOUT_H

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <string>
#include <vector>

namespace regbench::toolchain {

/// A section that holds one variable, or one table.
struct Datum {
  /// The same for the same thing on both sides, and unique on each.
  std::string Key;
  uint64_t Size = 1;
  uint64_t Alignment = 1;
};

/// An offset for each of \p Data. What \p Base has too is where it is in the
/// base, if it fits; the rest follows all of the base's data. Layout 0 keeps
/// the base's order, and each other layout shuffles it in a way of its own.
std::vector<uint64_t> placeData(llvm::ArrayRef<Datum> Data,
                                llvm::ArrayRef<Datum> Base, unsigned Layout);

} // namespace regbench::toolchain

#endif
