#include "workers/probe/runtime/ExitHandlers.h"
#include "workers/probe/runtime/Memory.h"

#include <cxxabi.h>
#include <iterator>

namespace regbench::probe {

static struct Handler {
  void (*Function)(void *);
  void *Argument;
} Handlers[16384];
static size_t Count;

static void runHandlers(void *) {
  while (Count) {
    const Handler Last = Handlers[--Count];
    Last.Function(Last.Argument);
  }
}

void prepareExitHandlers() { abi::__cxa_atexit(runHandlers, nullptr, nullptr); }

int addExitHandler(void (*Function)(void *), void *Argument) {
  if (Count == std::size(Handlers))
    giveUp(Obstacle::Capacity);
  Handlers[Count++] = {Function, Argument};
  return 0;
}

void resetExitHandlers() { Count = 0; }

} // namespace regbench::probe
