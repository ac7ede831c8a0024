// The report for a terminal.

#include "services/render/Render.h"
#include "services/render/Terminal.h"
#include "services/render/Words.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regbench::cli {
namespace {

void writeSection(TerminalWriter &Out, const Section &Part, size_t Shown) {
  const ArrayRef<Row> Rows = ArrayRef(Part.Rows).take_front(Shown);
  Out.line(Part.Title + (Rows.size() < Part.Rows.size()
                             ? " (" + grouped(Rows.size()) + " of " +
                                   grouped(Part.Rows.size()) + ")"
                             : ""),
           Tone::Strong);
  if (Part.Columns.empty()) {
    for (const Row &Item : Rows) {
      Out.line(Item.Cells.front(), Item.Mood, 2);
      Out.line(Item.Detail, Tone::Plain, 4);
    }
  } else if (!Rows.empty()) {
    Out.table(Part.Columns, Rows, 2);
  }
  for (const Line &Note : Part.Notes)
    Out.line(Note.Text, Note.Mood, 2);
}

std::string layOut(const Summary &Content, ArrayRef<size_t> Shown, bool Spaced,
                   bool Color) {
  TerminalWriter Out(Color, ScreenColumns);
  Out.line(Content.Title, Tone::Strong);
  for (const Line &Answer : Content.Answer)
    Out.line(Answer.Text, Answer.Mood);
  for (const auto [Index, Part] : enumerate(Content.Sections)) {
    if (Spaced || Index == 0)
      Out.line();
    writeSection(Out, Part, Shown[Index]);
  }
  Out.line();
  for (const Line &Note : Content.Scope)
    Out.line(Note.Text, Note.Mood);
  for (const auto [Index, Command] : enumerate(Content.Next))
    Out.verbatim((Index ? "      " : "Next: ") + Command);
  return Out.text();
}

} // namespace

std::string renderFullText(const Summary &Content, bool Color) {
  return layOut(Content, std::vector(Content.Sections.size(), SIZE_MAX),
                /*Spaced=*/true, Color);
}

std::string renderText(const Summary &Whole, bool Color) {
  Summary Content = Whole;
  const auto Fits = [&](ArrayRef<size_t> Shown, bool Spaced) {
    return size_t(count(layOut(Content, Shown, Spaced, false), '\n')) <=
           ScreenLines;
  };
  // Two rows of a table are the least that show a gain beside a loss.
  std::vector<size_t> Shown;
  for (const Section &Part : Content.Sections)
    Shown.push_back(Part.Columns.empty() ? 1 : 2);
  // Past the size of a screen, the least important lines are dropped first.
  if (!Fits(Shown, false))
    for (Section &Part : Content.Sections)
      erase_if(Part.Notes,
               [](const Line &Note) { return Note.Mood == Tone::Quiet; });
  while (!Fits(Shown, false) && Content.Next.size() > 1)
    Content.Next.pop_back();
  for (size_t &Count : reverse(Shown))
    if (!Fits(Shown, false))
      Count = 1;
  for (size_t Index = Shown.size(); Index--;)
    if (Content.Sections[Index].IsOptional && !Fits(Shown, false)) {
      Content.Sections.erase(Content.Sections.begin() + Index);
      Shown.erase(Shown.begin() + Index);
    }
  for (bool Grew = true; std::exchange(Grew, false);)
    for (auto [Part, Count] : zip(Content.Sections, Shown))
      for (unsigned I = 0; I < Part.Weight && Count < Part.Rows.size(); ++I) {
        ++Count;
        if (!Fits(Shown, false)) {
          --Count;
          break;
        }
        Grew = true;
      }
  return layOut(Content, Shown, Fits(Shown, true), Color);
}

} // namespace regbench::cli
