#include "support/Arguments.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace regbench {

std::string shellQuote(ArrayRef<std::string> Args) {
  std::vector<std::string> Words;
  for (StringRef Arg : Args) {
    const bool Plain = !Arg.empty() && all_of(Arg, [](char C) {
      return isAlnum(C) || StringRef("+,-./:=@_%").contains(C);
    });
    Words.push_back(Plain ? Arg.str()
                          : "'" + join(split(Arg, '\''), "'\\''") + "'");
  }
  return join(Words, " ");
}

std::vector<std::string> splitCommandLine(StringRef Line) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Line, Saver, Words);
  return {Words.begin(), Words.end()};
}

std::pair<StringRef, StringRef> splitOption(StringRef Arg) {
  if (!Arg.consume_front("-"))
    return {};
  Arg.consume_front("-");
  return Arg.split('=');
}

} // namespace regbench
