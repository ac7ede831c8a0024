#include "services/cli/RowFilter.h"

#include "services/coordinator/analysis/Programs.h"
#include "support/Arguments.h"
#include "support/Error.h"
#include "support/Globs.h"
#include "support/Targets.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench::cli {

template <typename Rows, typename Predicate>
static void keepRows(Rows *List, Predicate Keeps) {
  List->erase(std::stable_partition(List->begin(), List->end(), Keeps),
              List->end());
}

std::string RowFilter::describe() const {
  std::vector<std::string> Args;
  for (const auto &[Flag, Values] :
       {std::pair("--targets", &Targets), std::pair("--suite", &Suites),
        std::pair("--program", &Programs), std::pair("--config", &Configs)})
    if (!Values->empty())
      append_values(Args, Flag, join(*Values, ","));
  return shellQuote(Args);
}

Expected<v1::Report> RowFilter::apply(v1::Report Report) const {
  Report.set_row_filter(describe());
  if (Report.row_filter().empty())
    return Report;
  ASSIGN_OR_RETURN(const auto TargetNames, canonicalTargets(Targets));
  std::vector<GlobPattern> Globs;
  for (const std::string &Text : Programs) {
    ASSIGN_OR_RETURN(Globs.emplace_back(), parseGlob(Text));
  }
  const auto Selects = [](ArrayRef<std::string> Names, StringRef Name) {
    return Names.empty() || any_of(Names, [&](StringRef Each) {
             return Each.equals_insensitive(Name);
           });
  };
  const auto HasTarget = [&](const auto &Row) {
    return Selects(TargetNames, Row.target());
  };
  for (auto *Rows : {Report.mutable_programs(), Report.mutable_program_sizes(),
                     Report.mutable_execution()})
    keepRows(Rows, [&](const v1::Comparison &Row) {
      return HasTarget(Row) && Selects(Suites, Row.suite()) &&
             Selects(Configs, Row.config()) &&
             (Globs.empty() || any_of(Globs, [&](const GlobPattern &Glob) {
                return Glob.match(Row.name());
              }));
    });
  analysis::updateProgramGeomeans(Report);
  keepRows(Report.mutable_targets(), HasTarget);
  keepRows(Report.mutable_passes(), HasTarget);
  keepRows(Report.mutable_growth(), HasTarget);
  keepRows(Report.mutable_quality(), HasTarget);
  keepRows(Report.mutable_statistics(), HasTarget);
  keepRows(Report.mutable_diffs(), HasTarget);

  const bool SelectsPrograms =
      !Suites.empty() || !Programs.empty() || !Configs.empty();
  if (Report.programs().empty() && Report.program_sizes().empty() &&
      Report.execution().empty() &&
      (SelectsPrograms || (Report.targets().empty() && Report.diffs().empty())))
    return inputError("no row of the report matches " + Report.row_filter());
  return Report;
}

} // namespace regbench::cli
