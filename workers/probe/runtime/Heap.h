// The memory that a translated case allocates. The C library's malloc runs as
// it is, but its break is in a region of the runtime's, so the heap is at the
// same address for every compiler and its pages stay mapped between cases.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_HEAP_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_HEAP_H

#include "workers/probe/runtime/Memory.h"

namespace regbench::probe {

bool prepareHeap();

/// Moves the break to the start of the region.
void startHeap();

/// Uses up the free chunks and goes on at a fixed address,
/// so that what start-up allocated does not move later objects.
void settleHeap();

/// Leaves holes in the heap that depend on the layout. Layout 0 leaves none.
void scatterHeap(uint32_t Layout);

/// The brk system call.
Address moveBreak(Address Wanted);

/// Called before anonymous memory is mapped. Gives up past the limit.
void admitMemory(size_t Bytes);
void noteMapping(Address Start, size_t Bytes, bool IsAnonymous);
/// Gives up unless the case mapped exactly this. True if it was anonymous.
bool forgetMapping(Address Start, size_t Bytes);

/// Unmaps and zeroes what the last case left.
void resetHeap();

/// A well-mixed number for a layout. 0 for layout 0.
uint64_t layoutSeed(uint32_t Layout);

} // namespace regbench::probe

#endif
