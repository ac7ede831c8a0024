#include "workers/toolchain/plan/MakeRules.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regbench::toolchain {

std::vector<MakeRule> parseMakeRules(StringRef Text, const Path &Folder) {
  const std::string Inside = Folder.string() + "/";
  std::vector<MakeRule> Rules;
  SmallString<256> Word;
  const auto EndWord = [&] {
    if (Word.ends_with(":")) {
      Rules.push_back({Word.str().drop_back().str()});
    } else if (!Word.empty() && !Rules.empty()) {
      sys::path::remove_dots(Word, /*remove_dot_dot=*/true);
      StringRef Input = Word;
      Input.consume_front(Inside);
      Rules.back().Inputs.push_back(Input.str());
    }
    Word.clear();
  };
  for (size_t I = 0; I < Text.size(); ++I) {
    const StringRef Pair = Text.substr(I, 2);
    if (Pair == "\\ " || Pair == "\\#" || Pair == "$$")
      Word += Text[++I];
    else if (isSpace(Text[I]) || Pair == "\\\n")
      EndWord();
    else
      Word += Text[I];
  }
  EndWord();
  return Rules;
}

} // namespace regbench::toolchain
