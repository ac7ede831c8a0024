// The rule behind every verdict on a cost.

#include "services/coordinator/analysis/Verdicts.h"

#include "services/coordinator/analysis/Statistics.h"

#include <cmath>

namespace regbench::analysis {

static double square(double Value) { return Value * Value; }

/// The standard error while layouts are too few to show the noise. Their spread
/// can only add to it.
static double assumedError(const Evidence &Known, const Limits &Rules) {
  double Assumed = square(Rules.CommonNoise * Known.Scale) + Known.CaseVariance;
  return std::sqrt(Assumed / Known.Changes.size() + variance(Known.Changes) +
                   Known.SamplingVariance);
}

/// The interval from the spread between layouts. One layout with a bad hash
/// collision would hide a real change, so the trimmed mean is tried too; the
/// two share the error rate, which makes it sound to take the narrower.
static Interval observedInterval(const Evidence &Known, const Limits &Rules,
                                 double ErrorRate) {
  double Residual = square(ResidualNoise * Rules.CommonNoise * Known.Scale);
  bool Trims = Known.Changes.size() >= LayoutsToTrim;
  double Rate = Trims ? ErrorRate / 2 : ErrorRate;
  Interval Result = meanInterval(Known.Changes, Rate, Residual);
  if (Trims) {
    Interval Trimmed = meanInterval(Known.Changes, Rate, Residual, 1);
    if (Trimmed.HalfWidth < Result.HalfWidth)
      Result = Trimmed;
  }
  if (Known.SamplingFreedom > 0)
    Result.HalfWidth = std::hypot(
        Result.HalfWidth, studentWidth(Known.SamplingFreedom, ErrorRate) *
                              std::sqrt(Known.SamplingVariance));
  return Result;
}

/// The interval that a slower or faster verdict rests on.
static Interval strictInterval(const Evidence &Known, const Limits &Rules,
                               size_t Comparisons) {
  if (Known.Changes.size() < LayoutsToFlag)
    return {mean(Known.Changes),
            AssumedDeviations * assumedError(Known, Rules)};
  return observedInterval(
      Known, Rules, FalseAlarmRate / std::max(Comparisons, MinComparisons));
}

/// The half-width of the interval that "unchanged" rests on.
static double likelyError(const Evidence &Known, const Limits &Rules) {
  if (Known.Changes.size() < LayoutsToDismiss)
    return normalWidth(UnchangedErrorRate) * assumedError(Known, Rules);
  return observedInterval(Known, Rules, UnchangedErrorRate).HalfWidth;
}

static llvm::StringRef whyInconclusive(const Evidence &Known, bool WithinBias) {
  if (WithinBias)
    return "the compilers were linked separately, which alone can move this "
           "much";
  if (Known.Unconfirmed > 0)
    return "cases that decide it failed when they were repeated";
  if (Known.Changes.size() < LayoutsToFlag)
    return "measured under too few layouts to tell from noise";
  return "it varies too much from one layout to the next";
}

Judgement judge(const Evidence &Known, const Limits &Rules, bool Unpinned,
                size_t Comparisons) {
  double Floor = std::max(Rules.FloorOfTotal * Known.Total, Rules.Floor);
  double Minimum = std::max(Rules.MinimumEffect * Known.Scale, Floor);
  double StaticBias =
      Rules.StaticBias * Known.Scale + Rules.StaticBiasOfTotal * Known.Total;
  double Bias = Unpinned ? StaticBias : 0;
  // The floor stands to the tolerance as the minimum effect does.
  double Tolerance =
      Minimum * Rules.Tolerance / Rules.MinimumEffect + ToleratedBias * Bias;

  auto [Change, Noise] = strictInterval(Known, Rules, Comparisons);
  double StartUp = std::max(0.0, Change < 0 ? -Known.StartUp : Known.StartUp);
  double Size = std::max(0.0, std::abs(Change) - StartUp);
  double Margin = std::hypot(Minimum, Noise) + Bias + Known.Unconfirmed;

  Judgement Result;
  Result.Change = Change;
  Result.Margin = Margin + StartUp;
  if (Size > Margin) {
    Result.Verdict = Change > 0 ? v1::VERDICT_SLOWER : v1::VERDICT_FASTER;
    // Trust the assumed noise alone only if even unpinned data could not do it.
    Result.Open = Size <= Margin + StaticBias;
    return Result;
  }
  Result.Open = Size > WorthRepeating * (Minimum + Bias);
  if (Size + likelyError(Known, Rules) + Known.Unconfirmed <= Tolerance) {
    Result.Verdict = v1::VERDICT_UNCHANGED;
    return Result;
  }
  Result.Open |= !Unpinned;
  Result.Reason = whyInconclusive(Known, Bias > 0 && Size <= Minimum + Bias);
  return Result;
}

} // namespace regbench::analysis
