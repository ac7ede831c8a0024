#include "support/Parallel.h"

#include <mutex>
#include <thread>

using namespace llvm;

namespace regbench {

Error runInParallel(size_t ThreadCount, size_t StepCount,
                    function_ref<Error(size_t)> Step) {
  std::mutex Mutex;
  size_t NextIndex = 0;
  std::optional<Error> FirstError;
  const auto RunSteps = [&] {
    std::unique_lock Lock(Mutex);
    while (!FirstError && NextIndex < StepCount) {
      const size_t Index = NextIndex++;
      Lock.unlock();
      Error E = Step(Index);
      Lock.lock();
      if (E && !FirstError)
        FirstError = std::move(E);
      else
        consumeError(std::move(E));
    }
  };
  std::vector<std::jthread> Threads;
  while (Threads.size() < std::min(ThreadCount, StepCount))
    Threads.emplace_back(RunSteps);
  Threads.clear();
  return FirstError ? std::move(*FirstError) : Error::success();
}

Error runConcurrently(StoppableStep Primary, StoppableStep Secondary,
                      const std::stop_token &Stop) {
  std::stop_source SecondaryStop;
  const std::stop_callback Forward(Stop, [&] { SecondaryStop.request_stop(); });
  std::optional<Error> PrimaryError;
  std::jthread Thread([&] {
    if (*(PrimaryError = Primary(Stop)))
      SecondaryStop.request_stop();
  });
  Error SecondaryError = Secondary(SecondaryStop.get_token());
  Thread.join();
  if (!*PrimaryError)
    return SecondaryError;
  consumeError(std::move(SecondaryError));
  return std::move(*PrimaryError);
}

} // namespace regbench
