// Static measures of each function in a listing of assembly.

#ifndef REGBENCH_WORKERS_TRIAGE_QUALITY_H
#define REGBENCH_WORKERS_TRIAGE_QUALITY_H

#include "regbench/v1/diff.pb.h"
#include "workers/triage/CodeSize.h"

#include <array>
#include <map>

namespace regbench::triage {

enum Metric : unsigned {
  Instructions,
  CodeBytes,
  Spills,
  Reloads,
  StackBytes,
  Vgprs,
  Sgprs,
  ScratchBytes,
  Occupancy,
  WeightedSpills,
  WeightedReloads,
  WeightedCopies,
  MetricCount
};

/// Nothing stands for a figure that cannot be had.
using Figures = std::array<std::optional<uint64_t>, MetricCount>;
using FiguresByFunction = std::map<std::string, Figures, std::less<>>;

/// Empty unless \p Text is assembly with llc's comments.
FiguresByFunction measureFunctions(llvm::StringRef Text, Machine For);

/// The option that makes llc report the size of each frame.
constexpr llvm::StringLiteral StackRemarksOption =
    "-pass-remarks-analysis=prolog-?epilog";

/// The option that makes the greedy allocator report its spills, reloads and
/// copies, weighted by block frequency.
constexpr llvm::StringLiteral AllocatorRemarksOption =
    "-pass-remarks-missed=regalloc";

/// Replaces the estimates of stack size with what the remarks of those two
/// options say, and sets the weighted figures.
void readRemarks(llvm::StringRef Stderr, FiguresByFunction &Functions);

/// Leaves only the figures that both sides have.
void keepCommonFigures(Figures &Base, Figures &Head);

void addFunction(const Figures &Function, v1::CodeQuality &Sum);

} // namespace regbench::triage

#endif
