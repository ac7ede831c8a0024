#include "support/FunctionNames.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

#include <array>
#include <utility>

using namespace llvm;

namespace regbench {

/// Removes an operator's name, such as "operator<<", from the start of \p Text.
static StringRef consumeOperator(StringRef &Text) {
  StringRef Rest = Text;
  if (!Rest.consume_front("operator") || Rest.empty() ||
      isAlnum(Rest.front()) || Rest.front() == '_')
    return "";
  if (Rest.consume_front(" "))
    Rest = Rest.drop_until([](char C) { return C == '(' || C == '<'; });
  else if (!Rest.consume_front("()"))
    // Longest first, since template arguments can follow.
    for (const StringRef Symbol :
         {"<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "<", ">"})
      if (Rest.consume_front(Symbol))
        break;
  return std::exchange(Text, Rest).drop_back(Rest.size());
}

std::string shortenFunctionName(StringRef Name) {
  const std::string Demangled = demangle(Name);
  // Profiles name code that has no symbol in brackets.
  if (Demangled.starts_with("["))
    return Demangled;
  std::string Result;
  unsigned Depth = 0;
  for (StringRef Rest = Demangled; !Rest.empty();) {
    const bool StartsName =
        Result.empty() || !(isAlnum(Result.back()) || Result.back() == '_');
    if (Rest.consume_front("(anonymous namespace)::") ||
        (StartsName &&
         (Rest.consume_front("llvm::") || Rest.consume_front("__cxx11::"))))
      continue;
    if (const StringRef Operator =
            Depth || StartsName ? consumeOperator(Rest) : "";
        !Operator.empty()) {
      Result += Depth ? "" : Operator;
      continue;
    }
    const char Character = Rest.front();
    Rest = Rest.drop_front();
    if (Character == '<' || Character == '(') {
      ++Depth;
    } else if (Depth && (Character == '>' || Character == ')')) {
      if (--Depth == 0 && Character == ')')
        while (any_of(std::array{" const", " volatile", " &&", " &"},
                      [&](StringRef Qualifier) {
                        return Rest.consume_front(Qualifier);
                      })) {
        }
    } else if (!Depth && Character == ' ') {
      // What precedes the name is its return type.
      if (!Rest.starts_with("("))
        Result.clear();
    } else if (!Depth) {
      Result += Character;
    }
  }
  const StringRef Trimmed = StringRef(Result).trim();
  return Trimmed.empty() ? Demangled : Trimmed.str();
}

} // namespace regbench
