// Where translated code is kept, and its exits to the runtime.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_CODECACHE_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_CODECACHE_H

#include "workers/probe/runtime/Assembler.h"

namespace regbench::probe {

/// Room for code within 2 GiB of some modules, so that their RIP-relative
/// operands can stay so.
struct Zone {
  Address Start;
  Assembler Hot;
  /// For stubs that mostly run once.
  Assembler Cold;

  /// \p Target if a branch in this zone reaches it, or else a jump to it.
  Address near(Address Target);
};

/// Maps a zone for each module. False if there is no room.
bool mapZones();

/// The zone for the code at \p Where, which is in a module or in a zone.
Zone &zoneFor(Address Where);

bool isTranslatedCode(Address Where);

struct Exit {
  enum Reason : uint8_t {
    /// Translate Target, and point Branch at that.
    Link,
    CallMiss,
    JumpMiss,
    /// Make the call, and go on at Target.
    SystemCall,
    /// Empty the buffer of block events, and go on at Target.
    EventsFull,
    Unsupported,
  };
  Reason Why;
  Address Target;
  Displacement Branch;
};

/// Emits code that enters the runtime with \p What, and gives its address.
Address emitExit(Assembler &Code, const Exit &What);
constexpr size_t ExitCodeBytes = 18;

/// The exit through which the runtime was entered.
const Exit &currentExit();

} // namespace regbench::probe

#endif
