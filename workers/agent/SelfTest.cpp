#include "workers/agent/SelfTest.h"

#include "support/Error.h"
#include "support/SkipReasons.h"
#include "support/cache/Eviction.h"
#include "workers/probe/Probe.h"
#include "workers/toolchain/Release.h"
#include "workers/toolchain/host/TestProgram.h"

#include "llvm/ADT/ScopeExit.h"

using namespace llvm;

namespace regbench {

static Error countProgram(const Path &Program, const Path &Directory,
                          v1::Counter Counter, const std::stop_token &Stop) {
  ASSIGN_OR_RETURN(
      const Execution Run,
      Probe::create({Program, Counter})->run({.Folder = Directory}, Stop));
  if (!Run.Result.succeeded())
    return failure("a test compiler fails: " +
                   StringRef(Run.Result.Stderr).split('\n').first);
  if (Run.Rows.empty())
    return failure("a test compiler cannot be counted: " +
                   describeSkipReason(Run.Uncounted));
  return Error::success();
}

static Error runSelfTest(const Path &State,
                         function_ref<Error(const Path &)> Test) {
  const auto RunInDirectory = [&]() -> Error {
    RETURN_IF_ERROR(createFolder(State));
    std::error_code Code;
    const Path Directory = std::filesystem::canonical(State, Code) / "selftest";
    ASSIGN_OR_RETURN(const Descriptor Lock, lockCachedDirectory(Directory));
    RETURN_IF_ERROR(removeAll(Directory));
    const scope_exit Remove([&] { consumeError(removeAll(Directory)); });
    RETURN_IF_ERROR(createFolder(Directory));
    return Test(Directory);
  };
  const auto [Code, Message] = takeErrorDetails(RunInDirectory());
  if (Message.empty())
    return Error::success();
  return createError(
      Code == v1::ERROR_CODE_DISK_FULL ? Code : v1::ERROR_CODE_WORKER_TOOLCHAIN,
      Message);
}

Error testCounter(const Path &State, v1::Counter Counter,
                  const std::stop_token &Stop) {
  return runSelfTest(State, [&](const Path &Directory) {
    return countProgram(toolchain::releaseTools() / "llc", Directory, Counter,
                        Stop);
  });
}

Error testToolchain(const Path &State, v1::Counter Counter,
                    const std::stop_token &Stop) {
#ifdef __x86_64__
  return runSelfTest(State, [&](const Path &Directory) -> Error {
    ASSIGN_OR_RETURN(const Path Program,
                     toolchain::buildTestProgram(Directory, Stop));
    return countProgram(Program, Directory, Counter, Stop);
  });
#else
  // Other machines only run prebuilt compilers.
  return testCounter(State, Counter, Stop);
#endif
}

} // namespace regbench
