// Runs each case in a compiler that serves many, and again natively if it could
// not be counted.

#include "support/Error.h"
#include "workers/probe/CompilerServer.h"
#include "workers/probe/Implementations.h"

using namespace llvm;
using regbench::probe::Mode;
using regbench::probe::Obstacle;

namespace regbench {
namespace {

v1::SkipReason getSkipReason(Obstacle Why) {
  switch (Why) {
  case Obstacle::Thread:
    return v1::SKIP_REASON_STARTS_THREAD;
  case Obstacle::Process:
    return v1::SKIP_REASON_STARTS_PROCESS;
  case Obstacle::Signal:
    return v1::SKIP_REASON_HANDLES_SIGNAL;
  case Obstacle::Unwinding:
    return v1::SKIP_REASON_UNWINDS_STACK;
  case Obstacle::NewCode:
    return v1::SKIP_REASON_LOADS_CODE;
  case Obstacle::Instruction:
    return v1::SKIP_REASON_UNSUPPORTED_INSTRUCTION;
  case Obstacle::Capacity:
    return v1::SKIP_REASON_PROBE_CAPACITY;
  case Obstacle::UnknownTimer:
    return v1::SKIP_REASON_UNKNOWN_TIMER_LAYOUT;
  case Obstacle::NoHardwareCounter:
    return v1::SKIP_REASON_COUNTER_UNREADABLE;
  case Obstacle::Multiplexed:
    return v1::SKIP_REASON_COUNTER_MULTIPLEXED;
  case Obstacle::None:
  case Obstacle::MemoryLimit:
  case Obstacle::AddressSpace:
    break;
  }
  return v1::SKIP_REASON_SKIPS_EXIT_HANDLERS;
}

class ServerProbe final : public Probe {
public:
  explicit ServerProbe(ProbeOptions Options) : Options(std::move(Options)) {}

  Expected<Execution> run(const Invocation &What,
                          const std::stop_token &Stop) override {
    Obstacle Why = Obstacle::None, Ignored;
    ASSIGN_OR_RETURN(Execution Run, attempt(What, modeFor(What), Why, Stop));
    // What the compiler does by itself is the truth, a crash's report included.
    if (Why != Obstacle::None) {
      std::string Entered = std::move(Run.PartiallyEntered);
      ASSIGN_OR_RETURN(Run, attempt(What, Mode::Native, Ignored, Stop));
      Run.PartiallyEntered = std::move(Entered);
    }
    if (!What.Native && Run.Result.How == Ending::Exited && Run.Rows.empty())
      Run.Uncounted = getSkipReason(Why);
    return Run;
  }

private:
  Mode modeFor(const Invocation &What) const {
    if (What.Native)
      return Mode::Native;
    if (Options.Counter == v1::COUNTER_TRANSLATED_INSTRUCTIONS)
      return Mode::Translated;
    return Options.Counter == v1::COUNTER_CPU_TIME ? Mode::CpuTime
                                                   : Mode::Hardware;
  }

  Expected<Execution> attempt(const Invocation &What, Mode How, Obstacle &Why,
                              const std::stop_token &Stop) {
    // A scheduler signals all of a job's processes, and that is no crash.
    for (bool IsFirst = true;; IsFirst = false) {
      if (!Running || !Running->usable()) {
        ASSIGN_OR_RETURN(Running,
                         CompilerServer::start(Options, What.Folder, Stop));
      }
      ASSIGN_OR_RETURN(Execution Run, Running->run(What, How, Why, Stop));
      if (!IsFirst || Run.Result.How != Ending::Signalled ||
          !isSentFromOutside(Run.Result.Status))
        return Run;
    }
  }

  ProbeOptions Options;
  std::unique_ptr<CompilerServer> Running;
};

} // namespace

std::unique_ptr<Probe> createServerProbe(const ProbeOptions &Options) {
  return std::make_unique<ServerProbe>(Options);
}

} // namespace regbench
