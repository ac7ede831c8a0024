#include "services/render/Words.h"

#include "support/Arguments.h"
#include "support/Bytes.h"
#include "support/Process.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

#include <cmath>

using namespace llvm;

namespace regbench::cli {

std::string grouped(uint64_t Number) { return formatv("{0:N}", Number); }

std::string counted(uint64_t Number, StringRef Noun) {
  const char *Plural = Noun.ends_with("s") ? "es" : "s";
  return grouped(Number) + " " + Noun.str() + (Number == 1 ? "" : Plural);
}

static std::string fixed(double Value, int Decimals) {
  std::string Text;
  raw_string_ostream(Text) << format("%.*f", Decimals, Value);
  return Text;
}

std::string percent(double Value) {
  if (!std::isfinite(Value))
    return "?%";
  const double Size = std::abs(Value);
  const int Decimals = Size == 0 || Size >= 100 ? 0
                       : Size >= 10             ? 1
                       : Size >= 0.1            ? 2
                       : Size >= 0.01           ? 3
                                                : 4;
  return fixed(Size == 0 ? 0 : Value, Decimals) + "%";
}

std::string signedPercent(double Value) {
  return (Value > 0 ? "+" : "") + percent(Value);
}

std::string scaled(double Value) {
  StringRef Unit;
  for (StringRef Larger : {" k", " M", " G", " T"}) {
    if (std::abs(Value) < 999.5)
      break;
    Value /= 1000;
    Unit = Larger;
  }
  const double Size = std::abs(Value);
  return fixed(Value, Unit.empty() || Size >= 100 ? 0
                      : Size >= 10                ? 1
                                                  : 2) +
         Unit.str();
}

std::string duration(double Seconds) {
  if (Seconds < 90)
    return fixed(Seconds, 0) + " s";
  const long Minutes = std::lround(Seconds / 60);
  if (Minutes < 60)
    return itostr(Minutes) + " min";
  return formatv("{0} h {1:d2} min", Minutes / 60, Minutes % 60);
}

StringRef verdictName(v1::Verdict Verdict) {
  switch (Verdict) {
  case v1::VERDICT_UNCHANGED:
    return "unchanged";
  case v1::VERDICT_SLOWER:
    return "slower";
  case v1::VERDICT_FASTER:
    return "faster";
  default:
    return "inconclusive";
  }
}

StringRef counterName(v1::Counter Counter) {
  switch (Counter) {
  case v1::COUNTER_TRANSLATED_INSTRUCTIONS:
    return "instructions, counted by translation";
  case v1::COUNTER_HARDWARE_INSTRUCTIONS:
    return "instructions, from the hardware counter";
  case v1::COUNTER_CPU_TIME:
    return "CPU time, in nanoseconds";
  default:
    return "unknown";
  }
}

static std::string
describeSide(const v1::Revision &Revision, const std::string &Llc,
             const google::protobuf::RepeatedPtrField<std::string> &Args) {
  std::string Text = Llc;
  if (Text.empty()) {
    const std::string Commit = Revision.commit().substr(0, 10);
    Text = StringRef(Revision.commit()).starts_with(Revision.label())
               ? Commit
               : Revision.label() + " (" + Commit + ")";
  }
  for (const std::string &Arg : Args)
    Text += " " + shellQuote(Arg);
  return Text;
}

std::string describeSides(const v1::Submission &Submission) {
  return describeSide(Submission.source().head(),
                      Submission.prebuilt().head_llc(),
                      Submission.head_args()) +
         " against " +
         describeSide(Submission.source().base(),
                      Submission.prebuilt().base_llc(), Submission.base_args());
}

StringRef runNumber(StringRef RunName) {
  RunName.consume_front("runs/");
  return RunName;
}

StringRef shortPath(StringRef File) {
  File.consume_front("llvm/test/CodeGen/");
  return File;
}

std::string printable(StringRef Text, bool KeepTabs) {
  const std::string Valid = toText(Text);
  std::string Shown;
  const UTF8 *const End = StringRef(Valid).bytes_end();
  for (const UTF8 *Next = StringRef(Valid).bytes_begin(); Next != End;) {
    const UTF8 *const Start = Next;
    UTF32 Point = 0;
    convertUTF8Sequence(&Next, End, &Point, strictConversion);
    if (Point == '\t')
      Shown += KeepTabs ? '\t' : ' ';
    else if (Point < 0x80 ? isPrint(Point) : sys::unicode::isPrintable(Point))
      Shown.append(Start, Next);
    else if (Point < 0x100)
      Shown += formatv("\\x{0:x-2}", Point).str();
    else
      Shown += formatv("\\u{0:x-4}", Point).str();
  }
  return Shown;
}

std::string printableLines(StringRef Text) {
  std::string Shown;
  while (!Text.empty()) {
    const auto [Line, Rest] = Text.split('\n');
    Shown += printable(Line, /*KeepTabs=*/true) + "\n";
    Text = Rest;
  }
  return Shown;
}

} // namespace regbench::cli
