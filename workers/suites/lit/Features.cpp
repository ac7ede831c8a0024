#include "workers/suites/lit/Features.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace regbench::lit {
namespace {

/// Bounds the cost of compiling a regular expression.
constexpr size_t MaxPatternBytes = 256;

class Evaluator {
public:
  Evaluator(StringRef Text, const Features &Available)
      : Rest(Text), Available(Available) {}

  std::optional<bool> run() {
    const bool Value = disjunction(0);
    if (Malformed || !Rest.trim().empty())
      return std::nullopt;
    return Value;
  }

private:
  bool accept(StringRef Token) {
    Rest = Rest.ltrim();
    return !Malformed && Rest.consume_front(Token);
  }

  bool reject() {
    Malformed = true;
    return false;
  }

  bool disjunction(unsigned Depth) {
    bool Value = conjunction(Depth);
    while (accept("||"))
      Value |= conjunction(Depth);
    return Value;
  }

  bool conjunction(unsigned Depth) {
    bool Value = operand(Depth);
    while (accept("&&"))
      Value &= operand(Depth);
    return Value;
  }

  bool operand(unsigned Depth) {
    if (Depth > MaxNesting)
      return reject();
    if (accept("!"))
      return !operand(Depth + 1);
    if (!accept("("))
      return feature();
    const bool Value = disjunction(Depth + 1);
    return accept(")") ? Value : reject();
  }

  bool feature() {
    const StringRef Start = Rest;
    std::string Pattern;
    while (true) {
      const StringRef Plain = Rest.take_while(
          [](char C) { return isAlnum(C) || StringRef("-+=._").contains(C); });
      Pattern += Regex::escape(Plain);
      Rest = Rest.drop_front(Plain.size());
      if (!Rest.consume_front("{{"))
        break;
      const size_t End = Rest.find("}}");
      // Counted repeats and back-references can take exponential time.
      if (End == StringRef::npos ||
          Rest.take_front(End).find_first_of("{\\") != StringRef::npos)
        return reject();
      Pattern += "(" + Rest.take_front(End).str() + ")";
      Rest = Rest.drop_front(End + 2);
    }
    const StringRef Name = Start.drop_back(Rest.size());
    if (Name.empty() || Name.size() > MaxPatternBytes)
      return reject();
    if (!Name.contains("{{"))
      return Name.ends_with("-registered-target") ||
             is_contained(Available.names(), Name);
    const Regex Whole("^" + Pattern + "$");
    if (!Whole.isValid())
      return reject();
    return any_of(Available.names(),
                  [&](StringRef Known) { return Whole.match(Known); });
  }

  StringRef Rest;
  const Features &Available;
  bool Malformed = false;
};

} // namespace

Features::Features(bool Assertions, ArrayRef<std::string> Disabled)
    : Names{"true",
            "native",
            "default_triple",
            "object-emission",
            "system-linux",
            "shell",
            "zlib",
            "zstd",
            "thread_support",
            "llvm-64-bits",
            "host-byteorder-little-endian",
            "target-byteorder-little-endian"} {
  const std::string Host = sys::getDefaultTargetTriple();
  const std::string Architecture = StringRef(Host).split('-').first.str();
  Names.insert(Names.end(),
               {"host=" + Host, "target=" + Host, "target-" + Architecture,
                Architecture + "-linux"});
  if (Assertions)
    Names.emplace_back("asserts");
  std::erase_if(Names, [&](const std::string &Name) {
    return is_contained(Disabled, Name);
  });
}

std::optional<bool> Features::evaluate(StringRef Expression) const {
  return Evaluator(Expression, *this).run();
}

} // namespace regbench::lit
