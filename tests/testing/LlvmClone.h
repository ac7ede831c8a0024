// A clone of the LLVM release, in which tests make branches.

#ifndef REGBENCH_TESTS_TESTING_LLVMCLONE_H
#define REGBENCH_TESTS_TESTING_LLVMCLONE_H

#include "support/Git.h"
#include "tests/testing/Testing.h"

#include <map>

namespace regbench::test {

/// From a path in the repository to the file's new content.
using FileContents = std::map<std::string, std::string>;

/// It has no files checked out, and borrows the release's objects.
class LlvmClone {
public:
  LlvmClone();

  const Path &folder() const { return Repository.folder(); }

  /// What git prints, without the last line end.
  std::string git(const std::vector<std::string> &Args,
                  const std::string &Input = "") const;

  /// The release's \p File with \p Text inserted after \p Anchor.
  FileContents inserting(const std::string &File, const std::string &Anchor,
                         const std::string &Text) const;

  /// PHI elimination starts with \p Code.
  FileContents withPhiCode(const std::string &Code) const;

  /// Points \p Branch at a new commit on \p Parent, and gives its id.
  std::string commit(const std::string &Branch, const FileContents &Files,
                     const std::string &Parent = "main") const;

  SourceTree tree(const std::string &Revision) const {
    return {Repository, git({"rev-parse", Revision + "^{tree}"})};
  }

private:
  TemporaryFolder Scratch;
  GitRepository Repository;
};

constexpr const char *PhiElimination =
    "Eliminate PHI nodes for register allocation";

} // namespace regbench::test

#endif
