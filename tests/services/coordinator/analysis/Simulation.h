// A simulated run, with noise like that of real layouts: one part moves a pass
// on all cases together, one is a case's own, and both have heavy tails.

#ifndef REGBENCH_TESTS_SERVICES_COORDINATOR_ANALYSIS_SIMULATION_H
#define REGBENCH_TESTS_SERVICES_COORDINATOR_ANALYSIS_SIMULATION_H

#include "services/coordinator/analysis/Analysis.h"

#include <functional>

namespace regbench::test {

/// Rows 0 and 1 are the work outside passes and the verifier. The others are
/// "pass 2" and so on, each cheaper than the one before.
class Simulation {
public:
  explicit Simulation(uint64_t Seed, unsigned Rows = 16);

  /// Cases whose costs spread widely around \p Typical.
  void addCases(const std::string &Target, unsigned Count,
                const std::string &Suite = "codegen", double Typical = 2e7);
  /// One case of each size, at a cost linear in it.
  void addFamily(const std::string &Target, const std::string &Family,
                 const std::vector<uint32_t> &Sizes);
  /// Makes \p Row dearer by \p Fraction, on one target or suite or on all.
  void plant(unsigned Row, double Fraction, const std::string &Where = "");

  v1::ResultBatch measure(const Repeat &What) const;
  Repeat firstPass() const;
  /// Measures everything, then whatever is asked for, as a coordinator does.
  v1::Report run();

  v1::Submission Submission;
  v1::Plan Plan;
  std::vector<std::string> RowNames;

  /// The scales of the noise on a cheap pass. Dearer ones have less.
  double CommonNoise = 0.002;
  double CaseNoise = 0.01;
  /// Noise that no layout varies, as between separately linked compilers.
  double Bias = 0;
  /// Alters the noiseless costs of a row on a case.
  std::function<void(const v1::Case &, unsigned Row, unsigned Layout,
                     double &Base, double &Head)>
      Edit;
  std::function<bool(uint32_t Case, unsigned Layout)> Fails;
  /// The rows that execute changed lines.
  std::vector<uint32_t> ChangedRows;

  // What run() did.
  std::vector<v1::ResultBatch> Batches;
  std::vector<uint32_t> NativeCases;
  unsigned Rounds = 0;
  uint32_t LastLayout = 0;
  /// The cost of the repeats, as a share of the first pass.
  double RepeatCost = 0;

private:
  uint64_t Seed;
  std::vector<double> Shares;
  std::vector<double> Weights;
};

/// Such as "ARM/pass 3 slower", for each flagged comparison.
std::vector<std::string>
flagged(const google::protobuf::RepeatedPtrField<v1::Comparison> &Comparisons);

/// Every flagged comparison of the report.
std::vector<std::string> allFlagged(const v1::Report &Report);

const v1::Comparison &passOf(const v1::Report &Report, const std::string &Name);

} // namespace regbench::test

#endif
