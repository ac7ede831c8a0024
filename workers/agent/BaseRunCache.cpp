#include "workers/agent/BaseRunCache.h"

using namespace llvm;

namespace regbench {

constexpr size_t MaxCachedBytes = 128 << 20;

std::optional<Execution> BaseRunCache::lookup(StringRef Key) const {
  const std::lock_guard Lock(Mutex);
  const auto It = Runs.find(Key);
  if (It == Runs.end())
    return std::nullopt;
  return Execution{.Result = It->second.first, .CpuTime = It->second.second};
}

void BaseRunCache::insert(StringRef Key, const Execution &Run) {
  size_t Size = sizeof(Outcome) + Key.size() + Run.Result.Stdout.size() +
                Run.Result.Stderr.size();
  for (const auto &File : Run.Result.Files)
    Size += File.Content.size();
  const std::lock_guard Lock(Mutex);
  if (Run.Result.How == Ending::Exited && ByteCount + Size <= MaxCachedBytes &&
      Runs.try_emplace(Key, Run.Result, Run.CpuTime).second)
    ByteCount += Size;
}

} // namespace regbench
