// The runtime's own memory. The runtime shares a process with the compiler, so
// it never uses malloc, and all that it maps is at addresses that do not
// depend on what has run.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_MEMORY_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_MEMORY_H

#include "workers/probe/Protocol.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace regbench::probe {

using Address = uintptr_t;

constexpr size_t MiB = size_t(1) << 20;

/// The fixed places. The first is within reach of a 32-bit address.
constexpr Address GateAddress = 0x7c000000;
constexpr Address ExchangeAddress = 0x500000000000;
constexpr Address ArenaAddress = 0x510000000000;
constexpr Address StackAddress = 0x520000000000;
constexpr Address HeapAddress = 0x600000000000;

template <typename T> T *at(Address Where) {
  return reinterpret_cast<T *>(Where);
}

template <typename T> Address addressOf(T *Pointer) {
  return reinterpret_cast<Address>(Pointer);
}

constexpr Address alignDown(Address Value, size_t Alignment) {
  return Value / Alignment * Alignment;
}

constexpr Address alignUp(Address Value, size_t Alignment) {
  return alignDown(Value + Alignment - 1, Alignment);
}

inline Exchange &exchange() { return *at<Exchange>(ExchangeAddress); }

/// Ends the case in hand, uncounted.
[[noreturn]] void giveUp(Obstacle Why);

/// Maps zeroed memory exactly at \p Where, if that is free. It is backed on
/// demand, and a fork does not inherit it.
bool reserve(Address Where, size_t Bytes, int Protection, bool HugePages);

/// Zeroed, page-aligned memory that is never given out again.
void *allocate(size_t Bytes, bool HugePages = false);

/// Returns the pages that hold the bytes to the system. They read as zero.
void release(Address Where, size_t Bytes);

/// A vector with a fixed capacity, whose elements never move.
template <typename T, size_t Capacity> class Array {
public:
  T &add(const T &Item) {
    if (!Items)
      Items = static_cast<T *>(
          allocate(sizeof(T) * Capacity,
                   /*HugePages=*/sizeof(T) * Capacity >= 64 * MiB));
    if (Size == Capacity)
      giveUp(Obstacle::Capacity);
    return Items[Size++] = Item;
  }
  T pop() { return Items[--Size]; }
  void truncate(size_t NewSize) { Size = NewSize; }
  size_t size() const { return Size; }
  T &operator[](size_t Index) { return Items[Index]; }
  T *begin() { return Items; }
  T *end() { return Items + Size; }

private:
  T *Items = nullptr;
  size_t Size = 0;
};

/// A hash map from a non-zero address to a value that starts as 0.
class AddressMap {
public:
  Address lookup(Address Key) const { return Slots ? slot(Key).Value : 0; }
  void set(Address Key, Address Value);
  void clear();

private:
  struct Slot {
    Address Key, Value;
  };
  Slot &slot(Address Key) const;

  Slot *Slots = nullptr;
  unsigned Bits = 0;
  size_t Size = 0;
};

} // namespace regbench::probe

#endif
