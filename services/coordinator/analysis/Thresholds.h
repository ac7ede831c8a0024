// Every number that a verdict depends on. docs/method.md explains them.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_THRESHOLDS_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_THRESHOLDS_H

#include "regbench/v1/task.pb.h"

namespace regbench::analysis {

constexpr double Percent = 0.01;

/// How one kind of cost is judged. Values are fractions of that cost, unless
/// they say otherwise.
struct Limits {
  /// No smaller change gets a slower or faster verdict.
  double MinimumEffect = 0;
  /// Nor does one below this fraction of the same cases' total...
  double FloorOfTotal = 0;
  /// ...or below this many of the counter's units.
  double Floor = 0;
  /// "Unchanged" needs a change of this size to be ruled out.
  double Tolerance = 0;
  /// The standard deviation assumed, until layouts show it, for the noise that
  /// moves all cases together.
  double CommonNoise = 0;
  /// Up to this much of a single case's change is assumed to be noise.
  double CaseNoise = 0;
  /// How far static data that is not pinned can move the cost, as a fraction of
  /// the cost plus a fraction of the total.
  double StaticBias = 0;
  double StaticBiasOfTotal = 0;
  /// The most cases that are repeated to settle one verdict.
  unsigned MaxSample = 0;
};

struct GrowthLimits {
  /// The least extra cost at the largest size, as a fraction of the cheaper
  /// side's...
  double Extra = 0;
  /// ...and in the counter's units.
  double Floor = 0;
  /// The least extra cost at the size before the largest.
  double EarlierExtra = 0;
};

/// The thresholds that depend on the counter and on the compilers.
struct Thresholds {
  Limits Pass;
  Limits Total;
  Limits Memory;
  GrowthLimits Growth;
  /// The sides differ in static data, and no layout varies that.
  bool Unpinned = false;
  /// What registering options and passes may add to a case, outside all passes,
  /// without counting towards a verdict on a total.
  double StartUpAllowance = 0;
};

Thresholds thresholdsFor(const v1::Plan &Plan);

// Intervals.

/// The chance that noise gives any slower or faster verdict in a run.
constexpr double FalseAlarmRate = 0.005;
/// That chance is shared between at least this many comparisons.
constexpr size_t MinComparisons = 5;
/// The two-sided error rate of the interval behind "unchanged".
constexpr double UnchangedErrorRate = 0.05;
/// The width of a margin that rests on assumed noise, in standard deviations.
constexpr double AssumedDeviations = 6;
/// Layouts that agree exactly still leave this share of the assumed noise.
constexpr double ResidualNoise = 0.25;
/// The layouts needed before their spread replaces the assumed noise: to rule a
/// change out, to claim one, and to set the two extremes aside.
constexpr unsigned LayoutsToDismiss = 3;
constexpr unsigned LayoutsToFlag = 5;
constexpr unsigned LayoutsToTrim = 7;
/// The share of the static bias that "unchanged" tolerates where it applies.
constexpr double ToleratedBias = 0.25;

// Repeats.

/// The last layout of each round.
constexpr unsigned RepeatRounds[] = {3, 7};
/// A change from this share of the smallest possible margin is worth repeating.
constexpr double WorthRepeating = 0.7;
/// What one layout of a sample may cost: a share of the cases that it stands
/// for, or this many of the counter's units if that is more.
constexpr double RepeatShare = 4 * Percent;
constexpr double RepeatAllowance = 1.5e9;
/// What running a case costs besides the compiler's own work.
constexpr double CaseOverhead = 1e7;
constexpr unsigned MinSample = 8;
/// The fewest cases of a sample that are drawn at random.
constexpr unsigned MinDrawn = 5;
/// With fewer, differences between cases under layout 0 are all taken as real.
constexpr unsigned MinDrawnToFit = 12;

/// An isolated change is final if it repeats exactly up to this layout...
constexpr unsigned LastExactLayout = 3;
/// ...on the cases at these fractions of the change, from the cheapest case
/// up...
constexpr double ExactTestQuantiles[] = {0.1, 0.2, 0.3, 0.4, 0.5, 0.6};
/// ...and if other cases add less than this share to it.
constexpr double MaxUntestedShare = 2 * Percent;

// Growth.

/// Exponents are fitted to this many of the largest sizes.
constexpr size_t FittedSizes = 3;
/// The least rise of the fitted exponent.
constexpr double MinExponentRise = 0.1;
/// How much faster than the cheaper side the extra cost has to grow.
constexpr double MinExtraExponent = 0.4;

// Renamed passes.

/// The most by which a removed and an added pass may differ, summed case by
/// case, to be taken for one pass.
constexpr double RenameDistance = 25 * Percent;

// Native time.

/// A smaller change of the total is beyond what a clock can confirm.
constexpr double MinNativeEffect = 0.1 * Percent;
/// What one side of one round may cost, in the counter's units.
constexpr double NativeAllowance = 1.5e9;
constexpr double NativeErrorRate = 0.05;
constexpr double NativeTolerance = 1 * Percent;

// Executed instructions.

/// The counts are exact, but a program's addresses move with the size of its
/// code, and its work can depend on them.
constexpr double MinExecutionEffect = 0.1 * Percent;

/// How many cases or functions illustrate an entry of the report.
constexpr size_t MaxExamples = 5;

} // namespace regbench::analysis

#endif
