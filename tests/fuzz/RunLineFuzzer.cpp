// Feeds the parsers of tests one file.

#include "support/Files.h"
#include "workers/suites/ModuleFacts.h"
#include "workers/suites/lit/LlcCall.h"

using namespace regbench;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  static const lit::Features Available(/*Assertions=*/false);
  const llvm::StringRef Text(Data, Size);
  examine(Text);
  const lit::Script Script = lit::parseScript("dir/test.ll", Text, Available);
  for (const lit::LlcCall &Call : lit::findLlcCalls(Script)) {
    lit::dependentSteps(Script, Call);
    for (const std::string &File : Call.OutputFiles)
      if (Call.Refusal.empty() && !isContainedPath(File))
        __builtin_trap();
  }
  return 0;
}
