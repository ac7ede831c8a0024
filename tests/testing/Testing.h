// What every test program shares.

#ifndef REGBENCH_TESTS_TESTING_TESTING_H
#define REGBENCH_TESTS_TESTING_TESTING_H

#include "support/Error.h"
#include "support/Files.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>

namespace regbench::test {

/// The value, or an exception that fails the test with the error's message.
template <typename T> T must(llvm::Expected<T> Value) {
  if (!Value)
    throw std::runtime_error(llvm::toString(Value.takeError()));
  return std::move(*Value);
}

void must(llvm::Error E);

/// The error's message. Empty if there is no error.
template <typename T> std::string errorOf(llvm::Expected<T> Value) {
  return llvm::toString(Value.takeError());
}

inline std::string errorOf(llvm::Error E) {
  return llvm::toString(std::move(E));
}

struct TemporaryFolder : ScratchFolder {
  TemporaryFolder() : ScratchFolder(must(create())) {}
};

/// Whether \p Holds comes true within two minutes.
bool eventually(llvm::function_ref<bool()> Holds);

/// The root of regbench's own source.
Path sourceRoot();

/// A program of the installed LLVM release, such as "llc".
Path releaseTool(const std::string &Name);

/// The git repository of the release's source, which scripts/llvm-source makes.
Path releaseRepository();

} // namespace regbench::test

#endif
