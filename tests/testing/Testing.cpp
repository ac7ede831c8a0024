#include "tests/testing/Testing.h"

#include <cstdlib>
#include <thread>

namespace regbench::test {

// Property tests are seeded. Set RC_PARAMS to try other seeds.
[[maybe_unused]] static const int Seeded =
    ::setenv("RC_PARAMS", "seed=1", /*replace=*/0);

void must(llvm::Error E) {
  if (E)
    throw std::runtime_error(llvm::toString(std::move(E)));
}

bool eventually(llvm::function_ref<bool()> Holds) {
  using namespace std::chrono;
  for (const auto End = steady_clock::now() + 2min; !Holds();
       std::this_thread::sleep_for(50ms))
    if (steady_clock::now() > End)
      return false;
  return true;
}

Path sourceRoot() { return SOURCE_DIR; }

Path releaseTool(const std::string &Name) {
  return Path(LLVM_TOOLS_DIR) / Name;
}

Path releaseRepository() { return cacheRoot() / "llvm-release"; }

} // namespace regbench::test
