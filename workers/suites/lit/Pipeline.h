// The commands of a RUN line, and the files that they touch.
//
// Every path is relative to the root: the folder in which the test is laid out.

#ifndef REGBENCH_WORKERS_SUITES_LIT_PIPELINE_H
#define REGBENCH_WORKERS_SUITES_LIT_PIPELINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace regbench::lit {

/// Holds %t and every other file that running a test makes up a name for.
constexpr llvm::StringLiteral TemporaryFolder = ".tmp";
constexpr llvm::StringLiteral NullDevice = "/dev/null";

struct Redirect {
  enum class Mode { Read, Write, Append, Duplicate };

  int Stream = 0;
  Mode How = Mode::Read;
  /// For Duplicate, "1" or "2".
  std::string File;
};

/// What `not` and `not --crash` ask of a command.
enum class Expectation { Success, Failure, Crash };

struct SimpleCommand {
  /// The program and its arguments, without `not` and `env`. Never empty.
  std::vector<std::string> Args;
  std::vector<std::string> Environment;
  std::vector<Redirect> Redirects;
  Expectation Expected = Expectation::Success;
  /// Where the command runs, after `cd`. Empty for the root.
  std::string Folder;
  /// The files of the suite that it names through %s, %S or %p.
  std::vector<std::string> Sources;

  llvm::StringRef program() const { return Args.front(); }
  bool isLlc() const { return program() == "llc"; }
  /// The path that \p Word stands for in this command.
  std::string resolve(llvm::StringRef Word) const;
  /// The last value of -Name, as -Name=value, --Name=value or -Name value.
  std::optional<llvm::StringRef> option(llvm::StringRef Name) const;
  /// The files that the arguments tell it to write.
  std::vector<std::string> outputs() const;
  /// The same, with the files that its streams are redirected to.
  std::vector<std::string> writes() const;
  /// Every word that may be the name of a file that it reads.
  std::vector<std::string> reads() const;
};

struct Pipeline {
  /// Where its RUN line starts in the test.
  unsigned Line = 0;
  std::vector<SimpleCommand> Commands;
  /// It follows `||`.
  bool OnlyAfterFailure = false;
};

/// Whether one path is the other, or is inside it.
bool overlaps(llvm::StringRef A, llvm::StringRef B);

/// Whether a resolved path is the root or is inside it.
bool staysInRoot(llvm::StringRef Resolved);

/// Whether \p Program comes with LLVM, rather than with the system.
bool isLlvmTool(llvm::StringRef Program);

/// Why \p Command is never run: its program is not a known one, or it could
/// write outside the root. Empty if it may run.
std::string whyRefused(const SimpleCommand &Command);

} // namespace regbench::lit

#endif
