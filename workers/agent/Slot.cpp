#include "workers/agent/Slot.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "workers/agent/SelfTest.h"
#include "workers/agent/Tasks.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <spdlog/spdlog.h>

#include <fcntl.h>
#include <sys/file.h>

using namespace llvm;

namespace regbench {

/// With less free space, any failure is put down to the disk. Not every tool
/// reports ENOSPC.
constexpr uint64_t MinFreeBytes = 4 << 20;
constexpr unsigned MaxAttempts = 3;

/// Replaces \p Failure with the worker's own fault, if it has one.
ErrorDetails Slot::diagnose(const v1::Task &Task, ErrorDetails Failure,
                            const std::stop_token &Stop) const {
  const Path &State = Shared.getStateDirectory();
  if (Error E = checkFreeSpace(State, MinFreeBytes))
    return takeErrorDetails(std::move(E));
  if (!Failure.Code)
    Failure.Code = v1::ERROR_CODE_WORKER_FAILED;
  const auto Environment = expectedToOptional(selectEnvironment(Task));
  const bool IsInput = Failure.Code == v1::ERROR_CODE_INVALID_SUBMISSION;
  if (!Environment || Stop.stop_requested() ||
      (!IsInput &&
       !is_contained(
           {v1::ERROR_CODE_HEAD_BUILD_FAILED, v1::ERROR_CODE_BASE_BUILD_FAILED,
            v1::ERROR_CODE_WORKER_TOOLCHAIN, v1::ERROR_CODE_WORKER_FAILED},
           Failure.Code)))
    return Failure;
  const auto Test =
      IsInput || Task.submission().has_prebuilt() ? testCounter : testToolchain;
  if (Error E = Test(State, Environment->counter(), Stop))
    return takeErrorDetails(std::move(E));
  return Failure;
}

void Slot::releaseResources() {
  rest();
  Shared.closeIdle();
}

Expected<Slot> Slot::claim(const Path &Root, Sessions &Shared) {
  RETURN_IF_ERROR(createFolder(Root));
  for (unsigned Number = 0;; ++Number) {
    // Names of one length, since a longer path can cost more instructions.
    const Path Folder = Root / formatv("{0:d4}", Number).str();
    ASSIGN_OR_RETURN(Descriptor Lock,
                     openFile(Folder.string() + ".lock", O_RDWR | O_CREAT));
    ASSIGN_OR_RETURN(const bool Free, tryLock(Lock, LOCK_EX, Folder.string()));
    if (Free)
      return Slot(Shared, Folder, std::move(Lock));
  }
}

Error Slot::attempt(const v1::Task &Task, const BuildProgress &Progress,
                    const std::stop_token &Stop, v1::TaskResult &Result) {
  if (Task.has_build())
    return Shared.compileBatch(Task, Stop)
        .moveInto(*Result.mutable_results_digest());
  Expected<std::shared_ptr<Session>> Obtained =
      Shared.obtain(Task, Progress, Stop);
  if (!Obtained)
    return handleErrors(
        Obtained.takeError(), [&](const BuildDelegated &Delegated) -> Error {
          ASSIGN_OR_RETURN(const v1::Environment Environment,
                           selectEnvironment(Task));
          *Result.mutable_build_request() = Delegated.Request;
          Result.mutable_build_request()->set_environment_digest(
              Environment.digest());
          return Error::success();
        });
  const std::shared_ptr<Session> &Current = *Obtained;
  bool IsReady = Place && &Place->session() == Current.get();
  if (Place && !IsReady) {
    ASSIGN_OR_RETURN(IsReady, Place->adoptSession(Current));
  }
  if (!IsReady) {
    rest();
    ASSIGN_OR_RETURN(Place, Bench::create(Current, Folder));
  }
  Place->setTaskContext(Progress, Stop);
  switch (Task.work_case()) {
  case v1::Task::kPrepare:
    Progress("listing cases", 0, 0);
    return prepare(*Place, Stop).moveInto(*Result.mutable_plan());
  case v1::Task::kMeasure:
    return measure(*Place, Task, Stop).moveInto(*Result.mutable_batch());
  case v1::Task::kConfirm:
    return confirm(*Place, Task, Progress, Stop)
        .moveInto(*Result.mutable_timing());
  case v1::Task::kExplain:
    return explain(*Place, Task, Stop).moveInto(*Result.mutable_explanation());
  case v1::Task::kReproduce:
    return reproduce(*Place, Task, Stop)
        .moveInto(*Result.mutable_reproduction());
  case v1::Task::kReduce:
    return reduce(*Place, Task, Progress, Stop)
        .moveInto(*Result.mutable_reduction());
  case v1::Task::kBuild:
  case v1::Task::WORK_NOT_SET:
    break;
  }
  return failure("the worker does not know this kind of task; upgrade it");
}

v1::TaskResult Slot::carryOut(const v1::Task &Task,
                              const BuildProgress &Progress,
                              const std::stop_token &Stop) {
  for (unsigned Attempt = 1;; ++Attempt) {
    v1::TaskResult Result;
    Error E = attempt(Task, Progress, Stop, Result);
    if (!E)
      return Result;
    rest();
    const auto [Code, Message] =
        diagnose(Task, takeErrorDetails(std::move(E)), Stop);
    // A new session verifies the caches and rebuilds what is corrupted. git can
    // report a corrupted mirror as any failure, so that is replaced next.
    const bool MayBeCorrupted =
        !Stop.stop_requested() && (Code == v1::ERROR_CODE_CACHE_CORRUPTED ||
                                   Code == v1::ERROR_CODE_WORKER_FAILED);
    if (MayBeCorrupted)
      Shared.discard(Task, /*WithSources=*/Attempt == MaxAttempts - 1);
    if (MayBeCorrupted && Attempt < MaxAttempts) {
      spdlog::warn("retrying a task of {}: {}", Task.run(), Message);
      continue;
    }
    v1::TaskFailure &Failure = *Result.mutable_failure();
    Failure.set_code(Code);
    Failure.set_permanent(isSubmissionFault(Code));
    Failure.set_message(toText(Message));
    return Result;
  }
}

} // namespace regbench
