#include "services/coordinator/analysis/Programs.h"

#include "services/coordinator/analysis/Comparer.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace regbench::analysis {

ProgramKey getProgramKey(const v1::Case &Case) {
  return {Case.program(), Case.config(), Case.target(), Case.suite()};
}

static void setNames(const ProgramKey &Key, v1::Comparison &Row) {
  Row.set_name(Key.Program);
  Row.set_config(Key.Config);
  Row.set_target(Key.Target);
  Row.set_suite(Key.Suite);
}

v1::Comparison compareExactly(const ProgramKey &Key, Cost Value) {
  v1::Comparison Row;
  setNames(Key, Row);
  Row.set_base(Value.Base);
  Row.set_head(Value.Head);
  if (Value.Base > 0)
    Row.set_change_percent(Value.change() / Value.Base / Percent);
  return Row;
}

void ProgramLog::add(const v1::CaseResult &Result) {
  const v1::Case &Case = Table.cases().cases(Result.case_index());
  const Cost Size{double(Result.base_quality().code_bytes()),
                  double(Result.head_quality().code_bytes())};
  if (!Case.program().empty() && !Case.output_only() && Size.larger() > 0)
    Sizes[getProgramKey(Case)] += Size;
}

void ProgramLog::summarize(const Thresholds &Rules, v1::Report &Report) const {
  for (const auto &[Key, Size] : Sizes)
    *Report.add_program_sizes() = compareExactly(Key, Size);

  std::map<ProgramKey, Scope> Scopes;
  for (const auto &[Index, Case] : llvm::enumerate(Table.cases().cases())) {
    if (Case.program().empty() || !Table.isTimed(Index))
      continue;
    Scope &Files = Scopes[getProgramKey(Case)];
    Files.Cases.push_back(Index);
    Files.Total += Table.totals().at(Index).Base;
  }
  if (Scopes.empty())
    return;
  // A comparer of their own keeps the rows from causing repeats, and from
  // sharing the false-alarm rate of the run's verdicts.
  Comparer Judge(Table, Rules, /*MayRepeat=*/false);
  std::vector<const Question *> Questions;
  for (const Scope &Files : llvm::make_second_range(Scopes))
    Questions.push_back(&Judge.ask(Measure::Total, Files));
  Judge.settle();
  for (const auto &[Entry, Asked] : llvm::zip(Scopes, Questions))
    setNames(Entry.first, *Report.add_programs() = Asked->describe());
}

using Rows = google::protobuf::RepeatedPtrField<v1::Comparison>;

static Rows computeGeomeans(const Rows &Programs) {
  struct LogSum {
    Cost Logs;
    unsigned Count = 0;
  };
  std::map<std::pair<std::string, std::string>, LogSum> Sums;
  for (const v1::Comparison &Row : Programs)
    if (Row.base() > 0 && Row.head() > 0)
      for (const std::string &Config : {Row.config(), std::string()})
        for (const std::string &Target : {Row.target(), std::string()}) {
          LogSum &Sum = Sums[{Config, Target}];
          Sum.Logs += {std::log(Row.base()), std::log(Row.head())};
          ++Sum.Count;
        }
  Rows Geomeans;
  for (const auto &[Key, Sum] : Sums)
    Geomeans.Add(compareExactly({.Config = Key.first, .Target = Key.second},
                                {std::exp(Sum.Logs.Base / Sum.Count),
                                 std::exp(Sum.Logs.Head / Sum.Count)}));
  return Geomeans;
}

void updateProgramGeomeans(v1::Report &Report) {
  v1::ProgramGeomeans &Geomeans = *Report.mutable_program_geomeans();
  *Geomeans.mutable_compile_time() = computeGeomeans(Report.programs());
  *Geomeans.mutable_code_size() = computeGeomeans(Report.program_sizes());
  *Geomeans.mutable_execution() = computeGeomeans(Report.execution());
}

} // namespace regbench::analysis
