// Means and their confidence intervals.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_STATISTICS_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_STATISTICS_H

#include "llvm/ADT/ArrayRef.h"

namespace regbench::analysis {

double mean(llvm::ArrayRef<double> Values);

/// The unbiased variance. Zero for fewer than two values.
double variance(llvm::ArrayRef<double> Values);

/// The least-squares slope of \p Y on \p X, which has to vary.
double slope(llvm::ArrayRef<double> X, llvm::ArrayRef<double> Y);

/// The half-width, in standard errors, of a two-sided interval from Student's
/// distribution.
double studentWidth(size_t DegreesOfFreedom, double ErrorRate);
double normalWidth(double ErrorRate);

struct Interval {
  double Centre = 0;
  double HalfWidth = 0;
};

/// The interval for the mean of \p Values, after the \p Trim lowest and highest
/// are set aside (Tukey and McLaughlin). At least two have to remain.
/// \p ExtraVariance is added to the variance that they show.
Interval meanInterval(llvm::ArrayRef<double> Values, double ErrorRate,
                      double ExtraVariance = 0, size_t Trim = 0);

} // namespace regbench::analysis

#endif
