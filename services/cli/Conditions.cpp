#include "services/cli/Conditions.h"

#include "support/DiffKinds.h"
#include "support/Error.h"
#include "support/Verdicts.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;

namespace regbench::cli {
namespace {

template <typename Range>
bool hasVerdict(const Range &Entries, v1::Verdict Verdict) {
  return any_of(Entries,
                [&](const auto &Entry) { return Entry.verdict() == Verdict; });
}

bool anyCostIs(const v1::Report &Report, v1::Verdict Verdict) {
  return Report.total().verdict() == Verdict ||
         hasVerdict(Report.targets(), Verdict) ||
         hasVerdict(Report.suites(), Verdict) ||
         hasVerdict(Report.passes(), Verdict) ||
         hasVerdict(Report.growth(), Verdict);
}

template <v1::DiffKind Least> bool hasDiffAsSerious(const v1::Report &Report) {
  return any_of(Report.diff_groups(), [](const v1::DiffGroup &Group) {
    return rankOf(Group.kind()) <= rankOf(Least);
  });
}

bool isOver(const v1::Comparison &Cost, double Percent) {
  return Cost.verdict() == v1::VERDICT_SLOWER &&
         Cost.change_percent() > Percent;
}

/// Infinite for a metric that is 0 on the base.
double getGrowthPercent(const v1::QualityChange &Change) {
  if (Change.has_percent_of_all())
    return Change.percent_of_all();
  return isWeighted(Change.metric()) && Change.has_percent_of_changed()
             ? Change.percent_of_changed()
             : HUGE_VAL;
}

/// A condition such as "spills>1".
Expected<Condition> parseThreshold(StringRef Text) {
  const std::string Measure =
      join(split(Text.split('>').first.trim().lower(), '-'), "_");
  double Percent = 0;
  if (!to_float(Text.split('>').second.trim().rtrim('%'), Percent) ||
      !std::isfinite(Percent) || Percent < 0)
    return inputError("the --fail-on threshold '" + Text +
                      "' needs a percentage, as in 'total>0.5'");
  const auto Exceeds = [Percent](const v1::Comparison &Cost) {
    return isOver(Cost, Percent);
  };
  if (Measure == "total")
    return Condition{Text.str(), [=](const v1::Report &R) {
                       return Exceeds(R.total()) ||
                              any_of(R.targets(), Exceeds);
                     }};
  if (Measure == "pass")
    return Condition{Text.str(), [=](const v1::Report &R) {
                       return any_of(R.passes(), Exceeds);
                     }};
  if (Measure == "memory")
    return Condition{Text.str(), [=](const v1::Report &R) {
                       return Exceeds(R.peak_memory());
                     }};
  if (Measure == "execution")
    return Condition{
        Text.str(),
        [=](const v1::Report &R) { return any_of(R.execution(), Exceeds); },
        /*NeedsExecution=*/true};
  constexpr StringRef Metrics[] = {"instructions",    "code_bytes",
                                   "spills",          "reloads",
                                   "stack_bytes",     "vgprs",
                                   "sgprs",           "scratch_bytes",
                                   "weighted_spills", "weighted_reloads",
                                   "weighted_copies"};
  if (!is_contained(Metrics, Measure))
    return inputError("unknown measure in the --fail-on threshold '" + Text +
                      "'; choose from total, pass, memory, execution, " +
                      join(ArrayRef(Metrics), ", "));
  return Condition{
      Text.str(), [=](const v1::Report &R) {
        return any_of(R.quality(), [&](const v1::QualityChange &Change) {
          return Change.metric() == Measure && Change.head() > Change.base() &&
                 getGrowthPercent(Change) > Percent;
        });
      }};
}

const Condition Conditions[] = {
    {"slower",
     [](const v1::Report &R) { return anyCostIs(R, v1::VERDICT_SLOWER); }},
    {"total",
     [](const v1::Report &R) {
       return R.total().verdict() == v1::VERDICT_SLOWER ||
              hasVerdict(R.targets(), v1::VERDICT_SLOWER);
     }},
    {"growth",
     [](const v1::Report &R) {
       return hasVerdict(R.growth(), v1::VERDICT_SLOWER);
     }},
    {"inconclusive",
     [](const v1::Report &R) {
       return anyCostIs(R, v1::VERDICT_INCONCLUSIVE) ||
              !R.coverage().varies_on_head().empty() ||
              hasUnexecutedPrograms(R) ||
              !R.toolchain().assertions_problem().empty();
     }},
    {"memory", [](const v1::Report &R) { return isOver(R.peak_memory(), 0); }},
    {"miscompile", hasDiffAsSerious<v1::DIFF_KIND_MISCOMPILE>,
     /*NeedsExecution=*/true},
    {"execution",
     [](const v1::Report &R) {
       return hasVerdict(R.execution(), v1::VERDICT_SLOWER);
     },
     /*NeedsExecution=*/true},
    {"debug-variance",
     [](const v1::Report &R) {
       return std::ranges::contains(
           R.diff_groups(), v1::DIFF_KIND_DEBUG_VARIANCE, &v1::DiffGroup::kind);
     }},
    {"failure", hasDiffAsSerious<v1::DIFF_KIND_NONDETERMINISTIC>},
    {"codegen", hasDiffAsSerious<v1::DIFF_KIND_RENAMED>},
    {"diff", [](const v1::Report &R) { return !R.diff_groups().empty(); }},
    {"tests", [](const v1::Report &R) { return !R.failing_tests().empty(); }}};

} // namespace

Expected<std::vector<Condition>> findConditions(ArrayRef<std::string> Names) {
  std::vector<Condition> Chosen;
  for (StringRef Name : Names) {
    if (Name.contains('>')) {
      ASSIGN_OR_RETURN(Chosen.emplace_back(), parseThreshold(Name.trim()));
      continue;
    }
    const Condition *Found = find_if(Conditions, [&](const Condition &Known) {
      return StringRef(Known.Name).equals_insensitive(Name.trim());
    });
    if (Found == std::end(Conditions))
      return inputError(
          "unknown --fail-on condition '" + Name + "'; choose from " +
          join(
              map_range(Conditions,
                        [](const Condition &C) -> StringRef { return C.Name; }),
              ", "));
    Chosen.push_back(*Found);
  }
  return Chosen;
}

} // namespace regbench::cli
