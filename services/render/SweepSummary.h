// The runs of a sweep, as one table and one chart.

#ifndef REGBENCH_SERVICES_RENDER_SWEEPSUMMARY_H
#define REGBENCH_SERVICES_RENDER_SWEEPSUMMARY_H

#include "services/render/Summary.h"

namespace regbench::cli {

/// The run in which the head had \p Value for the swept flag.
struct SweepPoint {
  std::string Value;
  v1::Report Report;
};

Summary summarizeSweep(llvm::StringRef Flag, llvm::ArrayRef<SweepPoint> Points);

} // namespace regbench::cli

#endif
