// Orders and groups diffs, so that many cases with one cause are one entry.

#include "services/coordinator/analysis/DiffSummary.h"

#include "services/coordinator/analysis/Ordering.h"
#include "services/coordinator/analysis/Thresholds.h"
#include "support/DiffKinds.h"

#include "llvm/ADT/STLExtras.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace regbench::analysis {

static void groupDiffs(v1::Report &Report) {
  struct Members {
    v1::DiffGroup Group;
    std::set<std::string_view> Files;
    std::set<std::string> Targets;
    std::vector<std::string> Complaints;
  };
  std::map<std::tuple<v1::DiffKind, std::string, std::string>, Members> Groups;
  for (const v1::Diff &Diff : Report.diffs()) {
    bool ByCause = describe(Diff.kind()).IsFailure;
    std::tuple Key(Diff.kind(), ByCause ? Diff.message() : "",
                   ByCause ? Diff.first_pass() : "");
    // One fault makes the verifier complain in ways that differ from case to
    // case, so a complaint in common is enough.
    std::vector<llvm::StringRef> Complaints;
    if (Diff.kind() == v1::DIFF_KIND_VERIFIER) {
      llvm::append_range(Complaints,
                         llvm::split(Diff.message(), ComplaintSeparator));
      for (const auto &[Known, Other] : Groups)
        if (std::get<2>(Known) == Diff.first_pass() &&
            std::ranges::find_first_of(Complaints, Other.Complaints,
                                       std::equal_to()) != Complaints.end())
          Key = Known;
    }
    Members &Own = Groups[Key];
    for (const llvm::StringRef Complaint : Complaints)
      addComplaint(Own.Complaints, Complaint);
    Own.Group.set_cases(Own.Group.cases() + 1);
    if (Own.Group.cases() <= MaxExamples)
      Own.Group.add_example_cases(Diff.case_name());
    Own.Files.insert(Diff.file());
    Own.Targets.insert(Diff.target());
  }

  auto &Shown = *Report.mutable_diff_groups();
  for (auto &[Key, Own] : Groups) {
    const auto &[Kind, Message, Pass] = Key;
    Own.Group.set_kind(Kind);
    Own.Group.set_message(Own.Complaints.empty()
                              ? Message
                              : llvm::join(Own.Complaints, ComplaintSeparator));
    Own.Group.set_pass(Pass);
    Own.Group.set_files(Own.Files.size());
    Own.Group.mutable_targets()->Add(Own.Targets.begin(), Own.Targets.end());
    Shown.Add(std::move(Own.Group));
  }
  sortBy(Shown, [](const v1::DiffGroup &Group) {
    return std::pair(rankOf(Group.kind()), -int64_t(Group.cases()));
  });
}

static void listFailingTests(v1::Report &Report) {
  std::map<std::string, std::set<std::string>> FilesByScript;
  for (const v1::Diff &Diff : Report.diffs())
    if (Diff.check().status() == v1::CHECK_STATUS_FAILS)
      FilesByScript[Diff.check().update_script()].insert(Diff.file());
  for (const auto &[Script, Files] : FilesByScript) {
    v1::FailingTests &Tests = *Report.add_failing_tests();
    Tests.set_update_script(Script);
    Tests.mutable_files()->Add(Files.begin(), Files.end());
  }
}

static void countAmbiguousRegisters(v1::Report &Report) {
  std::map<std::pair<std::string, std::string>, uint32_t> Cases;
  for (const v1::Diff &Diff : Report.diffs()) {
    std::set<std::string> Spellings;
    for (const v1::FunctionDiff &Function : Diff.functions())
      Spellings.insert(Function.ambiguous_registers().begin(),
                       Function.ambiguous_registers().end());
    for (const std::string &Spelling : Spellings)
      ++Cases[{Diff.target(), Spelling}];
  }
  auto &Shown = *Report.mutable_ambiguous_registers();
  for (const auto &[Key, Count] : Cases) {
    v1::AmbiguousRegister &Entry = *Shown.Add();
    Entry.set_target(Key.first);
    Entry.set_registers(Key.second);
    Entry.set_cases(Count);
  }
  sortBy(Shown, [](const auto &Entry) { return -int64_t(Entry.cases()); });
}

void summarizeDiffs(const DiffsByCase &Diffs, v1::Report &Report) {
  auto &Shown = *Report.mutable_diffs();
  for (const v1::Diff &Diff : llvm::make_second_range(Diffs))
    *Shown.Add() = Diff;
  sortBy(Shown, [](const v1::Diff &Diff) { return rankOf(Diff.kind()); });
  groupDiffs(Report);
  listFailingTests(Report);
  countAmbiguousRegisters(Report);
}

} // namespace regbench::analysis
