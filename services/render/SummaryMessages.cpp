#include "services/render/SummaryMessages.h"

#include "support/Arguments.h"
#include "support/Bytes.h"
#include "support/DiffKinds.h"

using namespace llvm;

namespace regbench::cli {
namespace {

constexpr size_t MaxRowCount = 200;

v1::Tone convertTone(Tone Value) {
  static_assert(int(Tone::Strong) == v1::TONE_STRONG,
                "v1::Tone lists the tones in the same order");
  return v1::Tone(Value);
}

void addLines(ArrayRef<Line> Lines,
              google::protobuf::RepeatedPtrField<v1::SummaryLine> &Messages) {
  for (const Line &Entry : Lines) {
    v1::SummaryLine &Message = *Messages.Add();
    Message.set_text(toText(Entry.Text));
    Message.set_tone(convertTone(Entry.Mood));
  }
}

v1::SummarySection convertSection(const Section &Part) {
  v1::SummarySection Message;
  Message.set_title(toText(Part.Title));
  for (const Column &Heading : Part.Columns) {
    v1::SummarySection::Column &Added = *Message.add_columns();
    Added.set_title(toText(Heading.Title));
    Added.set_numeric(Heading.Numeric);
  }
  for (const Row &Entry : ArrayRef(Part.Rows).take_front(MaxRowCount)) {
    v1::SummarySection::Row &Added = *Message.add_rows();
    for (const std::string &Cell : Entry.Cells)
      Added.add_cells(toText(Cell));
    Added.set_tone(convertTone(Entry.Mood));
    Added.set_detail(toText(Entry.Detail));
    Added.set_case_name(Entry.Subject.CaseName);
    Added.set_pass(Entry.Subject.Pass);
    Added.set_target(Entry.Subject.Target);
    Added.set_suite(Entry.Subject.Suite);
  }
  Message.set_total_row_count(Part.Rows.size());
  addLines(Part.Notes, *Message.mutable_notes());
  return Message;
}

v1::RunVerdict getCompileTimeVerdict(const v1::Report &Report) {
  switch (timeAnswer(Report).Mood) {
  case Tone::Bad:
    return v1::RUN_VERDICT_SLOWER;
  case Tone::Good:
    return v1::RUN_VERDICT_FASTER;
  case Tone::Warning:
    return v1::RUN_VERDICT_INCONCLUSIVE;
  default:
    return v1::RUN_VERDICT_UNCHANGED;
  }
}

} // namespace

v1::Summary createSummaryMessage(const Summary &Content) {
  v1::Summary Message;
  Message.set_title(toText(Content.Title));
  addLines(Content.Answer, *Message.mutable_answer());
  for (const Section &Part : Content.Sections)
    *Message.add_sections() = convertSection(Part);
  addLines(Content.Scope, *Message.mutable_scope());
  for (const std::string &Command : Content.Next)
    Message.add_next_commands(toText(Command));
  Message.set_location_flags(toText(shellQuote(Content.LocationFlags)));
  for (const DiffKindInfo &Kind : diffKinds()) {
    v1::Summary::DiffKindLabel &Label = *Message.add_diff_kinds();
    Label.set_kind(Kind.Kind);
    Label.set_title(Kind.Title.str());
    Label.set_tone(convertTone(toneOf(Kind.Kind)));
  }
  return Message;
}

v1::RunAnswer createRunAnswer(v1::Report Report) {
  // The answer outlives the run's state, so it must not say that it is running.
  Report.set_partial(false);
  v1::RunAnswer Answer;
  addLines(summarize(Report).Answer, *Answer.mutable_lines());
  Answer.add_verdicts(getCompileTimeVerdict(Report));
  if (!Report.diff_groups().empty())
    Answer.add_verdicts(v1::RUN_VERDICT_OUTPUT_CHANGED);
  if (any_of(Report.diff_groups(), [](const v1::DiffGroup &Group) {
        return describe(Group.kind()).IsFailure;
      }))
    Answer.add_verdicts(v1::RUN_VERDICT_FAILING_CASES);
  return Answer;
}

} // namespace regbench::cli
