// Means and their confidence intervals.

#include "services/coordinator/analysis/Statistics.h"

#include "llvm/ADT/STLExtras.h"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

#include <numeric>

namespace regbench::analysis {

double mean(llvm::ArrayRef<double> Values) {
  return std::accumulate(Values.begin(), Values.end(), 0.0) / Values.size();
}

double variance(llvm::ArrayRef<double> Values) {
  if (Values.size() < 2)
    return 0;
  double Mean = mean(Values), Squares = 0;
  for (double Value : Values)
    Squares += (Value - Mean) * (Value - Mean);
  return Squares / (Values.size() - 1);
}

double slope(llvm::ArrayRef<double> X, llvm::ArrayRef<double> Y) {
  double MeanX = mean(X), MeanY = mean(Y), Products = 0;
  for (auto [A, B] : llvm::zip(X, Y))
    Products += (A - MeanX) * (B - MeanY);
  return Products / (X.size() - 1) / variance(X);
}

double studentWidth(size_t DegreesOfFreedom, double ErrorRate) {
  return -quantile(boost::math::students_t(DegreesOfFreedom), ErrorRate / 2);
}

double normalWidth(double ErrorRate) {
  return -quantile(boost::math::normal(), ErrorRate / 2);
}

Interval meanInterval(llvm::ArrayRef<double> Values, double ErrorRate,
                      double ExtraVariance, size_t Trim) {
  std::vector<double> Sorted = Values;
  llvm::sort(Sorted);
  auto Kept = llvm::ArrayRef(Sorted).drop_front(Trim).drop_back(Trim);
  std::fill_n(Sorted.begin(), Trim, Kept.front());
  std::fill_n(Sorted.rbegin(), Trim, Kept.back());
  double Variance = variance(Sorted) * (Sorted.size() - 1) / (Kept.size() - 1);
  return {mean(Kept), studentWidth(Kept.size() - 1, ErrorRate) *
                          std::sqrt((Variance + ExtraVariance) / Kept.size())};
}

} // namespace regbench::analysis
