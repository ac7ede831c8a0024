#include "services/render/Terminal.h"

#include "services/render/Words.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

#include <numeric>

using namespace llvm;

namespace regbench::cli {

/// A text that needs more lines than this is cut.
constexpr unsigned MostWrappedLines = 3;
constexpr size_t ColumnGap = 2;
/// The last column of a table that is too wide is shortened first, down to
/// this.
constexpr size_t LeastLastColumn = 30;

static size_t columnsOf(StringRef Text) {
  return std::max(0, sys::unicode::columnWidthUTF8(Text));
}

StringRef fitting(StringRef Text, size_t Columns) {
  size_t Bytes = 0;
  for (size_t Used = 0; Bytes < Text.size();) {
    const StringRef Next = Text.substr(Bytes, getNumBytesForUTF8(Text[Bytes]));
    Used += columnsOf(Next);
    if (Used > Columns)
      break;
    Bytes += Next.size();
  }
  return Text.take_front(Bytes);
}

std::string TerminalWriter::paint(StringRef Text, Tone Mood) const {
  static constexpr const char *Codes[] = {"0", "32", "31", "33", "2", "1"};
  if (!Color || Mood == Tone::Plain || Text.empty())
    return Text.str();
  return ("\x1b[" + Twine(Codes[size_t(Mood)]) + "m" + Text + "\x1b[0m").str();
}

void TerminalWriter::wrap(StringRef Text, Tone Mood, size_t Painted,
                          size_t Indent) {
  for (unsigned Number = 1;; ++Number) {
    const size_t Margin = Indent + (Number > 1 ? 2 : 0);
    StringRef Piece = Width ? fitting(Text, Width - Margin) : Text;
    const bool Whole = Piece.size() == Text.size();
    const bool Cut = !Whole && Number == MostWrappedLines;
    if (Cut) {
      Piece = fitting(Text, Width - Margin - 3);
    } else if (!Whole) {
      // Between the entries of a list if that wastes little, or between words.
      const StringRef Reach = Text.take_front(Piece.size() + 1);
      const size_t Comma = Reach.rfind(", ");
      Piece = Piece.take_front(Comma != StringRef::npos &&
                                       Comma > Piece.size() * 2 / 3
                                   ? Comma + 1
                                   : Reach.rfind(' '));
    }
    Out += std::string(Margin, ' ') + paint(Piece.take_front(Painted), Mood) +
           Piece.substr(Painted).rtrim().str() + (Cut ? "...\n" : "\n");
    Painted -= std::min(Painted, Piece.size());
    Text = Text.drop_front(Piece.size()).ltrim();
    if (Cut || Text.empty())
      return;
  }
}

void TerminalWriter::line(StringRef Text, Tone Mood, size_t Indent) {
  wrap(printable(Text), Mood, StringRef::npos, Indent);
}

/// \p Text within \p Columns. A path keeps its end, and other text keeps what
/// it ends with in brackets.
static std::string shortenCell(StringRef Text, size_t Columns) {
  constexpr size_t EllipsisColumns = 3;
  if (columnsOf(Text) <= Columns || Columns <= EllipsisColumns)
    return fitting(Text, Columns).str();
  if (Text.contains('/') && !Text.contains(' '))
    return "..." + Text.drop_front(fitting(Text, columnsOf(Text) - Columns +
                                                     EllipsisColumns + 1)
                                       .size())
                       .str();
  std::string End = "..." + Text.substr(Text.rfind(" (")).str();
  if (columnsOf(End) >= Columns)
    End = "...";
  return fitting(Text, Columns - columnsOf(End)).str() + End;
}

void TerminalWriter::table(ArrayRef<Column> Columns, ArrayRef<Row> Rows,
                           size_t Indent) {
  std::vector<Row> Lines(1, {.Mood = Tone::Quiet});
  for (const Column &Heading : Columns)
    Lines.front().Cells.push_back(Heading.Title);
  append_range(Lines, Rows);
  std::vector<size_t> Widths(Columns.size());
  for (Row &Entry : Lines)
    for (auto [Cell, Widest] : zip(Entry.Cells, Widths)) {
      Cell = printable(Cell);
      Widest = std::max(Widest, columnsOf(Cell));
      Widest = Width ? std::min(Widest, Width) : Widest;
    }
  const size_t Gaps = Indent + ColumnGap * (Columns.size() - 1);
  while (Width && std::accumulate(Widths.begin(), Widths.end(), Gaps) > Width)
    --*(Widths.back() > LeastLastColumn ? &Widths.back()
                                        : &*max_element(Widths));
  for (Row &Entry : Lines)
    for (auto [Cell, CellWidth] : zip(Entry.Cells, Widths))
      Cell = shortenCell(Cell, CellWidth);

  for (const Row &Entry : Lines) {
    std::string Text;
    size_t Start = 0, Used = 0;
    for (const auto [Cell, Room, Heading] : zip(Entry.Cells, Widths, Columns)) {
      const size_t Size = columnsOf(Cell);
      const size_t Wanted =
          Start + (Heading.Numeric ? Room - std::min(Room, Size) : 0);
      const size_t At = std::max(Wanted, Start ? Used + ColumnGap : 0);
      Text += std::string(At - Used, ' ') + Cell;
      Used = At + Size;
      Start += Room + ColumnGap;
    }
    const StringRef First = Entry.Cells.front();
    wrap(StringRef(Text).rtrim(), Entry.Mood,
         &Entry == &Lines.front() ? StringRef::npos
                                  : Text.find(First) + First.size(),
         Indent);
  }
}

void TerminalWriter::verbatim(StringRef Text, Tone Mood) {
  Out += paint(printable(Text, /*KeepTabs=*/true), Mood) + "\n";
}

void TerminalWriter::unifiedDiff(StringRef Text) {
  for (StringRef Entry : split(Text.rtrim('\n'), '\n'))
    verbatim(Entry, Entry.starts_with("+")    ? Tone::Good
                    : Entry.starts_with("-")  ? Tone::Bad
                    : Entry.starts_with("@@") ? Tone::Quiet
                                              : Tone::Plain);
}

} // namespace regbench::cli
