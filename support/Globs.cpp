#include "support/Globs.h"

#include "support/Error.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench {

Expected<GlobPattern> parseGlob(StringRef Glob) {
  constexpr size_t MaxBraceExpansions = 1024;
  Expected<GlobPattern> Parsed = GlobPattern::create(Glob, MaxBraceExpansions);
  if (Parsed)
    return Parsed;
  return inputError(
      "'" + Glob + "' is not a glob (" + toString(Parsed.takeError()) +
      "); write it like 'ARM/vld*.ll', with \\ before a literal [ or {");
}

std::string toRegex(StringRef Glob) {
  std::string Regex = "^";
  const auto AddLiteral = [&](char C) {
    if (isPunct(C))
      Regex += '\\';
    Regex += C;
  };
  bool InBraces = false;
  for (size_t I = 0; I < Glob.size(); ++I) {
    const char C = Glob[I];
    if (C == '*' || C == '?') {
      Regex += C == '*' ? ".*" : ".";
    } else if (C == '[') {
      StringRef Set = Glob.slice(I + 1, Glob.find(']', I + 2));
      I += Set.size() + 1;
      Regex += Set.consume_front("!") || Set.consume_front("^") ? "[^" : "[";
      for (const char Member : Set)
        Member == '-' ? Regex.push_back('-') : AddLiteral(Member);
      Regex += ']';
    } else if (C == '{' || (InBraces && (C == ',' || C == '}'))) {
      Regex += C == '{' ? '(' : C == ',' ? '|' : ')';
      InBraces = C != '}';
    } else {
      AddLiteral(C == '\\' && I + 1 < Glob.size() ? Glob[++I] : C);
    }
  }
  return Regex + "$";
}

} // namespace regbench
