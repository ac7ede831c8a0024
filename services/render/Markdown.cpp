// The report for a comment on a review.

#include "services/render/Render.h"
#include "services/render/Terminal.h"
#include "services/render/Words.h"

using namespace llvm;

namespace regbench::cli {
namespace {

constexpr size_t MostRows = 25;
/// GitHub refuses a comment of 65,536 characters.
constexpr size_t MaxBytes = 65000;
constexpr size_t MostColumnsOfText = 400;

std::string escape(StringRef Text) {
  const std::string Whole = printable(Text);
  const StringRef Kept = fitting(Whole, MostColumnsOfText);
  std::string Escaped;
  for (size_t I = 0; I < Kept.size(); ++I) {
    const char C = Kept[I];
    const bool StartsLink =
        Kept.substr(I).starts_with("://") ||
        (C == '.' && Kept.take_front(I).ends_with_insensitive("www"));
    if (StartsLink || StringRef("\\`*_[]<>|&~#$").contains(C))
      Escaped += '\\';
    Escaped += C;
    // GitHub links mentions and references even when they are escaped.
    if (C == '@' || C == '#')
      Escaped += "<!-- -->";
  }
  return Escaped + (Kept.size() < Whole.size() ? "..." : "");
}

std::string emphasized(StringRef Text, Tone Mood) {
  return Mood == Tone::Bad ? "**" + escape(Text) + "**" : escape(Text);
}

std::string table(ArrayRef<Column> Columns, ArrayRef<Row> Rows) {
  std::string Out = "|", Rule = "|";
  for (const Column &Heading : Columns) {
    Out += " " + Heading.Title + " |";
    Rule += Heading.Numeric ? "--:|" : "---|";
  }
  Out += "\n" + Rule + "\n";
  for (const Row &Entry : Rows) {
    Out += "| " + emphasized(Entry.Cells.front(), Entry.Mood) + " |";
    for (const std::string &Cell : ArrayRef(Entry.Cells).drop_front())
      Out += " " + escape(Cell) + " |";
    Out += "\n";
  }
  return Out;
}

std::string paragraphs(ArrayRef<Line> Lines) {
  std::string Out;
  for (const Line &Entry : Lines)
    Out += "\n" + emphasized(Entry.Text, Entry.Mood) + "\n";
  return Out;
}

std::string section(const Section &Part, size_t RowLimit) {
  const ArrayRef<Row> Rows = ArrayRef(Part.Rows).take_front(RowLimit);
  std::string Out = "\n### " + Part.Title + "\n" + (Rows.empty() ? "" : "\n");
  if (Part.Columns.empty())
    for (const Row &Item : Rows)
      Out += "- " + escape(Item.Cells.front()) + "\n  - " +
             escape(Item.Detail) + "\n";
  else if (!Rows.empty())
    Out += table(Part.Columns, Rows);
  if (Rows.size() < Part.Rows.size())
    Out += "\nAnd " + grouped(Part.Rows.size() - Rows.size()) + " more.\n";
  return Out + paragraphs(Part.Notes);
}

std::string renderRows(const Summary &Content, size_t RowLimit) {
  std::string Out =
      "## " + escape(Content.Title) + "\n" + paragraphs(Content.Answer);
  for (const Section &Part : Content.Sections)
    Out += section(Part, RowLimit);
  if (!Content.Scope.empty())
    Out += "\n### Scope\n" + paragraphs(Content.Scope);
  if (!Content.Next.empty())
    Out += "\nNext:\n\n";
  for (const std::string &Command : Content.Next)
    Out += "    " + printable(Command) + "\n";
  return Out;
}

} // namespace

std::string renderMarkdown(const Summary &Content) {
  for (size_t RowLimit = MostRows;; RowLimit /= 2)
    if (std::string Out = renderRows(Content, RowLimit);
        Out.size() <= MaxBytes || !RowLimit)
      return Out;
}

} // namespace regbench::cli
