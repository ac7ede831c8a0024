// Splits RUN lines into commands, in the shell syntax that lit accepts.

#ifndef REGBENCH_WORKERS_SUITES_LIT_LINEPARSER_H
#define REGBENCH_WORKERS_SUITES_LIT_LINEPARSER_H

#include "workers/suites/lit/Pipeline.h"

#include "llvm/Support/Error.h"

namespace regbench::lit {

/// Parses the lines of one test in order, since `cd` and `export` carry over.
/// Paths are substituted after words are split, so any file name is one word.
class LineParser {
public:
  /// \p File is the test's path: the value of %s.
  explicit LineParser(llvm::StringRef File) : File(File) {}

  llvm::Expected<std::vector<Pipeline>> parse(llvm::StringRef Text,
                                              unsigned Line);

private:
  llvm::Expected<SimpleCommand> parseCommand(llvm::StringRef &Rest) const;
  llvm::Error parseRedirect(llvm::StringRef &Rest, SimpleCommand &Into) const;
  std::string substitute(llvm::StringRef Word, SimpleCommand &Into) const;
  std::string fromFolder(llvm::StringRef Path) const;
  /// Applies \p Command if it is `cd` or `export`.
  bool changesState(const SimpleCommand &Command);

  std::string File;
  std::string Folder;
  std::vector<std::string> Exported;
};

} // namespace regbench::lit

#endif
