// Read access to the files of a suite, wherever they are kept.

#ifndef REGBENCH_WORKERS_SUITES_TESTFILES_H
#define REGBENCH_WORKERS_SUITES_TESTFILES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>

namespace regbench {

struct TestFile {
  std::string Name;
  /// Equal ids mean equal content.
  std::string ContentId;
  std::string Content;
};

/// Used by one thread at a time.
class TestFiles {
public:
  virtual ~TestFiles() = default;

  /// Nothing if there is no such file. A \p ContentId that an earlier call gave
  /// for it saves work.
  virtual llvm::Expected<std::optional<TestFile>>
  read(llvm::StringRef Name, llvm::StringRef ContentId = "") = 0;
};

} // namespace regbench

#endif
