// The part of a summary that is about compile time.

#include "services/render/Summary.h"
#include "services/render/Words.h"
#include "support/Verdicts.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <set>

using namespace llvm;

namespace regbench::cli {
namespace {

using Comparisons = google::protobuf::RepeatedPtrField<v1::Comparison>;

bool isMeasured(const v1::Comparison &Cost) {
  return Cost.base() > 0 || Cost.head() > 0;
}

std::string withMargin(const v1::Comparison &Cost) {
  return signedPercent(Cost.change_percent()) + " ±" +
         percent(Cost.margin_percent());
}

/// The change, and its verdict unless that is "unchanged".
std::string withVerdict(const v1::Comparison &Cost) {
  if (!isMeasured(Cost))
    return "not timed";
  return withMargin(Cost) + (Cost.verdict() == v1::VERDICT_UNCHANGED
                                 ? ""
                                 : " " + verdictName(Cost.verdict()).str());
}

/// The target, the suite or both that a comparison covers.
std::string scopeOf(const v1::Comparison &Cost) {
  if (Cost.target().empty())
    return Cost.suite().empty() ? "all" : Cost.suite();
  return Cost.target() + (Cost.suite().empty() ? "" : " " + Cost.suite());
}

/// How many passes, told apart by name, have \p Verdict somewhere.
template <typename Range>
size_t countPasses(const Range &Entries, v1::Verdict Verdict) {
  std::set<StringRef> Names;
  for (const auto &Entry : Entries)
    if (Entry.verdict() == Verdict)
      Names.insert(Entry.name());
  return Names.size();
}

bool existsOnOneSide(const v1::Comparison &Pass) {
  return Pass.presence() == v1::PRESENCE_ADDED ||
         Pass.presence() == v1::PRESENCE_REMOVED;
}

std::string changeOf(const v1::Comparison &Pass) {
  if (!existsOnOneSide(Pass))
    return signedPercent(Pass.change_percent());
  return Pass.presence() == v1::PRESENCE_ADDED ? "added" : "removed";
}

Row passRow(const v1::Comparison &Pass) {
  const double Extra = Pass.head() - Pass.base();
  return {{verdictName(Pass.verdict()).str(), scopeOf(Pass),
           Pass.name() + (Pass.presence() == v1::PRESENCE_RENAMED
                              ? " (was " + Pass.base_name() + ")"
                              : ""),
           changeOf(Pass),
           existsOnOneSide(Pass) ? "" : "±" + percent(Pass.margin_percent()),
           (Extra > 0 ? "+" : "") + scaled(Extra)},
          toneOf(Pass.verdict()),
          "",
          {"", Pass.name(), Pass.target(), Pass.suite()}};
}

/// Names the first of \p Entries that is inconclusive, and counts the others.
template <typename Range, typename Describer>
void noteInconclusive(Section &Part, const Range &Entries, Describer Describe) {
  const auto IsOpen = [](const auto &Entry) {
    return Entry.verdict() == v1::VERDICT_INCONCLUSIVE;
  };
  const size_t Open = count_if(Entries, IsOpen);
  if (Open)
    Part.Notes.push_back(
        {"Inconclusive: " + (Open > 1 ? grouped(Open) + ", such as " : "") +
             Describe(*find_if(Entries, IsOpen)),
         Tone::Warning});
}

std::string suggestRemedy(const v1::Report &Report) {
  const v1::ChangeCoverage &Changes = Report.change_coverage();
  if (!Changes.files().empty() && Changes.unavailable_reason().empty() &&
      !Changes.case_count())
    return "add a test, a --suite or a target that executes the change";
  if (Report.toolchain().kind() == v1::BUILD_KIND_PREBUILT)
    return "let regbench build both revisions";
  return Report.submission().quick()
             ? "run without --quick, or with --layouts 16"
             : "run again with --layouts 16";
}

Section passSection(const v1::Report &Report) {
  Section Part{
      .Title = "Passes",
      .Columns = {{"verdict"},
                  {"target"},
                  {"pass"},
                  {"change", true},
                  {"margin", true},
                  {Report.environment().counter() == v1::COUNTER_CPU_TIME
                       ? "nanoseconds"
                       : "instructions",
                   true}},
      .Weight = 2};
  for (const v1::Comparison *Pass : flaggedPasses(Report))
    Part.Rows.push_back(passRow(*Pass));
  for (const v1::Comparison &Pass : Report.passes())
    if (!isFlagged(Pass.verdict()) &&
        (existsOnOneSide(Pass) || Pass.presence() == v1::PRESENCE_RENAMED))
      Part.Rows.push_back(passRow(Pass));
  for (const v1::Comparison &Pass : Report.passes())
    if (Pass.executes_change() && !isFlagged(Pass.verdict()) &&
        Pass.presence() == v1::PRESENCE_BOTH)
      Part.Rows.push_back(passRow(Pass));
  noteInconclusive(Part, Report.passes(), [](const v1::Comparison &Pass) {
    return Pass.name() + " on " + scopeOf(Pass) + ", " + withMargin(Pass) +
           (Pass.reason().empty() ? "" : " (" + Pass.reason() + ")");
  });
  if (!Part.Notes.empty() ||
      (Report.total().verdict() == v1::VERDICT_INCONCLUSIVE &&
       isMeasured(Report.total())))
    Part.Notes.push_back(
        {"To settle an inconclusive verdict, " + suggestRemedy(Report) + ".",
         Tone::Quiet});
  return Part;
}

/// \p GetCost selects the side. A side with no cost has no exponent.
std::string formatExponent(const v1::Growth &Curve,
                           double (v1::Growth::Point::*GetCost)() const,
                           double Exponent) {
  const bool HasCost = any_of(Curve.points(), [&](const auto &Point) {
    return (Point.*GetCost)() > 0;
  });
  return HasCost || Exponent ? formatv("n^{0:f2}", Exponent).str() : "not run";
}

Section growthSection(const v1::Report &Report) {
  std::vector<const v1::Growth *> Flagged;
  for (const v1::Growth &Curve : Report.growth())
    if (isFlagged(Curve.verdict()))
      Flagged.push_back(&Curve);
  sort(Flagged, [](const v1::Growth *A, const v1::Growth *B) {
    return A->head_exponent() - A->base_exponent() >
           B->head_exponent() - B->base_exponent();
  });
  const auto Exponents = [](const v1::Growth &Curve) -> std::string {
    return formatExponent(Curve, &v1::Growth::Point::base,
                          Curve.base_exponent()) +
           " to " +
           formatExponent(Curve, &v1::Growth::Point::head,
                          Curve.head_exponent());
  };
  Section Part{
      .Title = "Growth with input size",
      .Columns = {{"verdict"}, {"target"}, {"pass"}, {"family"}, {"cost"}}};
  for (const v1::Growth *Curve : Flagged)
    Part.Rows.push_back({{verdictName(Curve->verdict()).str(), Curve->target(),
                          Curve->name(), Curve->family(), Exponents(*Curve)},
                         toneOf(Curve->verdict()),
                         "",
                         {"", Curve->name(), Curve->target()}});
  noteInconclusive(Part, Report.growth(), [&](const v1::Growth &Curve) {
    return Curve.name() + " on " + Curve.target() + " " + Curve.family() +
           ", " + Exponents(Curve);
  });
  return Part;
}

Section totalSection(const v1::Report &Report) {
  Section Part{.Title = "Totals"};
  const auto Note = [&](ArrayRef<std::string> Entries) {
    if (!Entries.empty())
      Part.Notes.push_back({join(Entries, ", ")});
  };
  for (const Comparisons *Costs : {&Report.targets(), &Report.suites()}) {
    std::vector<std::string> Entries;
    for (const v1::Comparison &Cost : *Costs)
      Entries.push_back(scopeOf(Cost) + " " + withVerdict(Cost));
    if (Costs == &Report.targets() || Entries.size() > 1)
      Note(Entries);
  }
  std::vector<std::string> Others;
  if (isMeasured(Report.geomean()))
    Others.push_back("geomean " + withVerdict(Report.geomean()));
  if (const v1::Comparison &Memory = Report.peak_memory(); isMeasured(Memory))
    Others.push_back(
        "summed peak memory " +
        (isFlagged(Memory.verdict())
             ? withMargin(Memory) +
                   (Memory.change_percent() > 0 ? " larger" : " smaller")
             : withVerdict(Memory)));
  if (const v1::Comparison &Native = Report.native_time(); isMeasured(Native))
    Others.push_back("native CPU time " + withVerdict(Native) +
                     (Native.name().empty() ? "" : " on " + Native.name()));
  Note(Others);
  return Part;
}

} // namespace

Tone toneOf(v1::Verdict Verdict) {
  switch (Verdict) {
  case v1::VERDICT_UNCHANGED:
    return Tone::Plain;
  case v1::VERDICT_SLOWER:
    return Tone::Bad;
  case v1::VERDICT_FASTER:
    return Tone::Good;
  default:
    return Tone::Warning;
  }
}

std::vector<const v1::Comparison *> flaggedPasses(const v1::Report &Report) {
  std::vector<std::vector<const v1::Comparison *>> Queues(2);
  for (const v1::Comparison &Pass : Report.passes())
    if (isFlagged(Pass.verdict()))
      Queues[Pass.verdict() == v1::VERDICT_FASTER].push_back(&Pass);
  for (auto &Queue : Queues)
    sort(Queue, [](const v1::Comparison *A, const v1::Comparison *B) {
      return std::abs(A->head() - A->base()) > std::abs(B->head() - B->base());
    });
  return takeTurns(std::move(Queues));
}

Line timeAnswer(const v1::Report &Report) {
  const v1::Comparison &Total = Report.total();
  if (!isMeasured(Total))
    return {"Compile time: inconclusive, as no case could be timed.",
            Tone::Warning};

  std::vector<std::string> Findings;
  Tone Mood = toneOf(Total.verdict());
  for (const v1::Verdict Verdict : {v1::VERDICT_SLOWER, v1::VERDICT_FASTER}) {
    const size_t Before = Findings.size();
    const std::string Word = verdictName(Verdict).str();
    std::vector<StringRef> Targets;
    for (const v1::Comparison &Target : Report.targets())
      if (Target.verdict() == Verdict)
        Targets.push_back(Target.target());
    if (!Targets.empty() && Report.targets_size() > 1)
      Findings.push_back(Word + " on " + join(Targets, ", "));
    if (const size_t Passes = countPasses(Report.passes(), Verdict))
      Findings.push_back(counted(Passes, "pass") + " " + Word);
    if (const size_t Passes = countPasses(Report.growth(), Verdict))
      Findings.push_back(counted(Passes, "pass") + " scaling " +
                         (Verdict == v1::VERDICT_SLOWER ? "worse" : "better"));
    if (Findings.size() > Before &&
        (Verdict == v1::VERDICT_SLOWER || Mood == Tone::Plain))
      Mood = toneOf(Verdict);
  }
  if (const size_t Open =
          countPasses(Report.passes(), v1::VERDICT_INCONCLUSIVE))
    Findings.push_back(counted(Open, "pass") + " inconclusive");
  if (Findings.empty())
    Findings.push_back("no pass flagged");
  return {"Compile time: " + join(Findings, "; ") + ". Total " +
              verdictName(Total.verdict()).str() + ", " + withMargin(Total) +
              (Total.reason().empty() ? "" : " (" + Total.reason() + ")") + ".",
          Mood};
}

std::vector<Section> timeSections(const v1::Report &Report) {
  return {passSection(Report), growthSection(Report),
          createProgramTimeSection(Report), totalSection(Report)};
}

} // namespace regbench::cli
