// Knows how LLVM prints addresses, timers and its own name.

#include "workers/triage/Noise.h"

#include "workers/triage/Listing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench::triage {
namespace {

/// Appends \p Text without the digits of each pointer that follows \p Prefix.
/// Lane masks and floating-point constants are longer than any pointer.
void appendWithoutPointers(StringRef Text, StringRef Prefix, std::string &Out) {
  for (size_t At; (At = Text.find(Prefix)) != StringRef::npos;) {
    Out += Text.take_front(At + Prefix.size());
    Text = Text.drop_front(At + Prefix.size());
    const size_t Digits = Text.take_while(isHexDigit).size();
    if (Digits >= 6 && Digits <= 14) {
      Out += "...";
      Text = Text.drop_front(Digits);
    }
  }
  Out += Text;
}

bool isTimerLine(StringRef Line) {
  Line = Line.ltrim();
  if (Line.starts_with("Total Execution Time:") ||
      (Line.starts_with("--") && Line.contains("Wall Time")))
    return true;
  const auto [Seconds, Share] = Line.split(" (");
  return Seconds.contains('.') &&
         Seconds.find_first_not_of("0123456789.") == StringRef::npos &&
         (Share.take_front(7).ends_with("%)"));
}

StringRef withoutProgramPath(StringRef Line) {
  const auto [Program, Said] = Line.split(": ");
  const bool SaidByProgram = any_of(
      ArrayRef<StringRef>{"error: ", "warning: ", "for the ", "Did you mean ",
                          "Unknown command line argument"},
      [&](StringRef Start) { return Said.starts_with(Start); });
  if (!SaidByProgram || Program.contains(':'))
    return Line;
  return Said.split("  Try: '").first;
}

} // namespace

std::string withoutAddresses(StringRef Mir) {
  std::string Out;
  Out.reserve(Mir.size());
  appendWithoutPointers(Mir, "<0x", Out);
  return Out;
}

std::string withoutNoise(StringRef Log) {
  std::string Out;
  bool InDump = false;
  while (!Log.empty()) {
    const StringRef Line = takeLine(Log);
    if (Line.starts_with("PLEASE submit a bug report") ||
        Line.starts_with("Stack dump"))
      break;
    if (Line.starts_with("# Machine code for function "))
      InDump = true;
    else if (Line.starts_with("# End machine code"))
      InDump = false;
    // In a dump, other hexadecimal numbers are probabilities and operands.
    if (InDump)
      appendWithoutPointers(Line, "<0x", Out);
    else if (isTimerLine(Line))
      continue;
    else
      appendWithoutPointers(withoutProgramPath(Line), "0x", Out);
    Out += '\n';
  }
  return Out;
}

} // namespace regbench::triage
