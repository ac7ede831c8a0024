// The thresholds of each counter.

#include "services/coordinator/analysis/Thresholds.h"

namespace regbench::analysis {

static Thresholds forExactCounts() {
  return {.Pass = {.MinimumEffect = 1 * Percent,
                   .FloorOfTotal = 0.0001 * Percent,
                   .Floor = 500,
                   .Tolerance = 2 * Percent,
                   .CommonNoise = 0.5 * Percent,
                   .CaseNoise = 10 * Percent,
                   .StaticBias = 10 * Percent,
                   .StaticBiasOfTotal = 0.005 * Percent,
                   .MaxSample = 64},
          .Total = {.MinimumEffect = 0.008 * Percent,
                    .Floor = 2000,
                    .Tolerance = 0.03 * Percent,
                    .CommonNoise = 0.005 * Percent,
                    .CaseNoise = 0.5 * Percent,
                    .StaticBias = 0.35 * Percent,
                    .MaxSample = 2000},
          .Memory = {.MinimumEffect = 1 * Percent,
                     .Floor = 256 * 1024,
                     .Tolerance = 2 * Percent,
                     .CommonNoise = 0.1 * Percent,
                     .CaseNoise = 2 * Percent},
          .Growth = {.Extra = 25 * Percent,
                     .Floor = 1e5,
                     .EarlierExtra = 3 * Percent},
          .StartUpAllowance = 20000};
}

/// Interrupts and page faults add a few instructions to a hardware count.
static Thresholds forHardwareCounts() {
  Thresholds Result = forExactCounts();
  Result.Pass.FloorOfTotal = 0.001 * Percent;
  Result.Pass.Floor = 20000;
  Result.Total.MinimumEffect = 0.02 * Percent;
  Result.Total.Tolerance = 0.05 * Percent;
  Result.Total.CommonNoise = 0.01 * Percent;
  return Result;
}

/// The unit is the nanosecond. Code alignment and caches bias a clock in ways
/// that repeating does not reveal, hence the large minimum effects.
static Thresholds forCpuTime() {
  Thresholds Result = forExactCounts();
  Result.Pass.MinimumEffect = 10 * Percent;
  Result.Pass.FloorOfTotal = 0.05 * Percent;
  Result.Pass.Floor = 1e6;
  Result.Pass.Tolerance = 20 * Percent;
  Result.Pass.CommonNoise = 5 * Percent;
  Result.Pass.CaseNoise = 100 * Percent;
  Result.Total.MinimumEffect = 2 * Percent;
  Result.Total.Floor = 1e6;
  Result.Total.Tolerance = 5 * Percent;
  Result.Total.CommonNoise = 1.5 * Percent;
  Result.Total.CaseNoise = 30 * Percent;
  Result.Total.StaticBias = 2 * Percent;
  Result.Growth = {
      .Extra = 150 * Percent, .Floor = 5e6, .EarlierExtra = 50 * Percent};
  Result.StartUpAllowance = 0;
  return Result;
}

static Thresholds forCounter(v1::Counter Counter) {
  switch (Counter) {
  case v1::COUNTER_TRANSLATED_INSTRUCTIONS:
    return forExactCounts();
  case v1::COUNTER_HARDWARE_INSTRUCTIONS:
    return forHardwareCounts();
  default:
    return forCpuTime();
  }
}

Thresholds thresholdsFor(const v1::Plan &Plan) {
  Thresholds Result = forCounter(Plan.environment().counter());
  const v1::ToolchainInfo &Toolchain = Plan.toolchain();
  bool OneCompiler = !Toolchain.base().digest().empty() &&
                     Toolchain.base().digest() == Toolchain.head().digest();
  Result.Unpinned = !Toolchain.layout_controlled() && !OneCompiler;
  return Result;
}

} // namespace regbench::analysis
