// Lines and tables for a terminal. Whatever goes through here stays text.

#ifndef REGBENCH_SERVICES_RENDER_TERMINAL_H
#define REGBENCH_SERVICES_RENDER_TERMINAL_H

#include "services/render/Summary.h"

#include "llvm/ADT/StringRef.h"

namespace regbench::cli {

constexpr size_t ScreenColumns = 100;
constexpr size_t ScreenLines = 40;

/// The start of \p Text, which has to be printable, that fits in \p Columns.
llvm::StringRef fitting(llvm::StringRef Text, size_t Columns);

class TerminalWriter {
public:
  /// Lines are wrapped at \p Width, or never if that is 0.
  explicit TerminalWriter(bool Color, size_t Width = 0)
      : Color(Color), Width(Width) {}

  void line(llvm::StringRef Text = "", Tone Mood = Tone::Plain,
            size_t Indent = 0);

  /// A row's tone colours its first cell.
  void table(llvm::ArrayRef<Column> Columns, llvm::ArrayRef<Row> Rows,
             size_t Indent = 0);

  /// A line that is never wrapped, and keeps its tabs.
  void verbatim(llvm::StringRef Text, Tone Mood = Tone::Plain);

  void unifiedDiff(llvm::StringRef Text);

  const std::string &text() const { return Out; }

private:
  std::string paint(llvm::StringRef Text, Tone Mood) const;
  /// Writes printable text whose first \p Painted bytes have the tone.
  void wrap(llvm::StringRef Text, Tone Mood, size_t Painted, size_t Indent);

  bool Color;
  size_t Width;
  std::string Out;
};

} // namespace regbench::cli

#endif
