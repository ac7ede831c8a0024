#include "workers/triage/LocalLabels.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace regbench::triage {

std::string renameSymbols(StringRef Assembly, StringRef Prefix,
                          function_ref<std::string(StringRef)> Rename) {
  std::string Result;
  for (size_t Offset = 0;
       (Offset = Assembly.find(Prefix)) != StringRef::npos;) {
    const StringRef Symbol = Assembly.substr(Offset).take_while(
        [](char C) { return isAlnum(C) || StringRef("_.$").contains(C); });
    (Result += Assembly.take_front(Offset)) += Rename(Symbol);
    Assembly = Assembly.substr(Offset + Symbol.size());
  }
  return Result + Assembly.str();
}

std::string normalizeLabels(ArrayRef<Statement> Statements) {
  StringMap<size_t> Numbers;
  std::string Result;
  for (const Statement &Each : Statements)
    Result +=
        renameSymbols(
            Each.Text, ".L",
            [&](StringRef Label) {
              // The name of a private constant does not depend on a counter of
              // llc.
              if (Label.starts_with(".L.") || Label.starts_with(".L_"))
                return Label.str();
              return ".L" + utostr(Numbers.try_emplace(Label, Numbers.size())
                                       .first->second);
            }) +
        "\n";
  return Result;
}

} // namespace regbench::triage
