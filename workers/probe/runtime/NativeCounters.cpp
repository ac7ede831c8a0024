#include "workers/probe/runtime/NativeCounters.h"

#include "workers/probe/HardwareCounter.h"
#include "workers/probe/runtime/Ledger.h"

#include <cstdlib>
#include <ctime>
#include <sys/single_threaded.h>

namespace regbench::probe {
namespace {

int HardwareCounter;

uint64_t readCpuTime() {
  timespec Now;
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  return Now.tv_sec * 1000000000 + Now.tv_nsec;
}

uint64_t readHardware() {
  HardwareReading Reading;
  if (::read(HardwareCounter, &Reading, sizeof(Reading)) != sizeof(Reading))
    giveUp(Obstacle::NoHardwareCounter);
  if (Reading.isMultiplexed())
    giveUp(Obstacle::Multiplexed);
  return Reading.Count;
}

void finish(int, void *) {
  if (!__libc_single_threaded)
    giveUp(Obstacle::Thread);
  closeLedger();
}

} // namespace

void startNativeCounter(Mode How) {
  if (How == Mode::Hardware)
    HardwareCounter = openHardwareCounter();
  ::on_exit(finish, nullptr);
  openLedger(How == Mode::Hardware ? readHardware : readCpuTime);
}

} // namespace regbench::probe
