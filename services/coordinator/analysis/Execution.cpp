#include "services/coordinator/analysis/Execution.h"

#include "services/coordinator/analysis/Ordering.h"
#include "support/Configs.h"
#include "support/SkipReasons.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace regbench::analysis {

/// The files of a program may be cases of another suite.
static ProgramKey getKeyWithoutSuite(const v1::Case &Case) {
  ProgramKey Key = getProgramKey(Case);
  Key.Suite.clear();
  return Key;
}

ExecutionLog::ExecutionLog(const v1::CaseList &List) : List(List) {
  for (const auto &[Index, Case] : llvm::enumerate(List.cases()))
    if (Case.executes())
      Programs[getKeyWithoutSuite(Case)].CaseIndex = Index;
  for (const auto &[Index, Case] : llvm::enumerate(List.cases()))
    if (Program *Owner = findProgram(Case); Owner && !Case.executes())
      Owner->PendingUnits.insert(Index);
}

ExecutionLog::Program *ExecutionLog::findProgram(const v1::Case &Case) {
  if (Case.program().empty())
    return nullptr;
  const auto It = Programs.find(getKeyWithoutSuite(Case));
  return It == Programs.end() ? nullptr : &It->second;
}

void ExecutionLog::add(const v1::CaseResult &Result) {
  const v1::Case &Case = List.cases(Result.case_index());
  Program *Owner = findProgram(Case);
  if (!Owner)
    return;
  if (Case.executes()) {
    Owner->Result = Result;
    return;
  }
  Owner->PendingUnits.erase(Result.case_index());
  Owner->MayDiffer |=
      Result.has_diff() || Result.varies_on_base() || Result.varies_on_head() ||
      Result.not_run_code() ||
      Result.untimed_code() == v1::SKIP_REASON_FAILS_ON_BOTH_SIDES;
}

std::vector<uint32_t> ExecutionLog::findDueCases(bool ExecutesAll) const {
  std::vector<uint32_t> Indexes;
  for (const Program &Each : llvm::make_second_range(Programs))
    if (!Each.Result && (Each.MayDiffer || ExecutesAll))
      Indexes.push_back(Each.CaseIndex);
  return Indexes;
}

static v1::Comparison
compareInstructions(const v1::Case &Case,
                    const v1::ExecutedInstructions &Counts) {
  v1::Comparison Row = compareExactly(
      getProgramKey(Case), {double(Counts.base()), double(Counts.head())});
  Row.set_margin_percent(MinExecutionEffect / Percent);
  if (std::abs(Row.change_percent()) <= Row.margin_percent())
    Row.set_verdict(v1::VERDICT_UNCHANGED);
  else
    Row.set_verdict(Row.head() > Row.base() ? v1::VERDICT_SLOWER
                                            : v1::VERDICT_FASTER);
  *Row.mutable_functions() = Counts.functions();
  return Row;
}

void ExecutionLog::summarize(v1::Report &Report) const {
  if (llvm::none_of(Report.submission().suites(),
                    [](const v1::SuiteRef &Suite) {
                      return Suite.name() == ExecutionSuiteName;
                    }))
    return;
  v1::ExecutionCoverage &Coverage = *Report.mutable_execution_coverage();
  const auto AddOmission = [&](const std::string &Target, v1::SkipReason Reason,
                               const std::string &Detail) {
    auto &Omissions = *Coverage.mutable_not_executed();
    const auto It = llvm::find_if(Omissions, [&](const auto &Other) {
      return Other.target() == Target && Other.skip_reason() == Reason;
    });
    auto &Omission = It == Omissions.end() ? *Omissions.Add() : *It;
    if (!Omission.count())
      Omission.set_detail(Detail);
    Omission.set_count(Omission.count() + 1);
    Omission.set_target(Target);
    Omission.set_skip_reason(Reason);
    Omission.set_reason(describeSkipReason(Reason).str());
    Omission.set_not_applicable(Reason ==
                                v1::SKIP_REASON_TARGET_NOT_EXECUTABLE);
  };
  for (const v1::SkippedCase &Skipped : List.skipped())
    if (Skipped.suite() == ExecutionSuiteName)
      AddOmission(Skipped.target(), Skipped.skip_reason(), Skipped.detail());

  for (const Program &Each : llvm::make_second_range(Programs)) {
    const v1::Case &Case = List.cases(Each.CaseIndex);
    if (!Each.Result && (Each.MayDiffer || !Each.PendingUnits.empty())) {
      Coverage.set_pending_count(Coverage.pending_count() + 1);
    } else if (!Each.Result) {
      Coverage.set_identical_count(Coverage.identical_count() + 1);
    } else if (Each.Result->not_run_code()) {
      AddOmission(Case.target(), Each.Result->not_run_code(),
                  Case.program() + " " + Case.config() + ": " +
                      Each.Result->detail());
    } else {
      Coverage.set_executed_count(Coverage.executed_count() + 1);
      if (Each.Result->has_diff())
        Coverage.set_miscompiled_count(Coverage.miscompiled_count() + 1);
      else
        *Report.add_execution() =
            compareInstructions(Case, Each.Result->executed_instructions());
    }
  }
  sortBy(*Report.mutable_execution(), [](const v1::Comparison &Row) {
    return -std::abs(Row.change_percent());
  });
}

} // namespace regbench::analysis
