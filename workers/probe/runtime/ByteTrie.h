// A map from strings of bytes, none of which is the start of another.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_BYTETRIE_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_BYTETRIE_H

#include "workers/probe/runtime/Memory.h"

#include <span>

namespace regbench::probe {

template <typename T> class ByteTrie {
public:
  /// The value of the key that \p Bytes start with, if there is one.
  T *find(const uint8_t *Bytes) {
    int32_t Link = Root;
    while (Link > 0)
      Link = Nodes[Link - 1][*Bytes++];
    return Link ? &Values[-Link - 1] : nullptr;
  }

  /// Adds the key if it is new.
  T &obtain(std::span<const uint8_t> Key) {
    int32_t *Link = &Root;
    for (const uint8_t Byte : Key) {
      if (!*Link) {
        Nodes.add({});
        *Link = Nodes.size();
      }
      Link = &Nodes[*Link - 1][Byte];
    }
    if (!*Link) {
      Values.add({});
      *Link = -int32_t(Values.size());
    }
    return Values[-*Link - 1];
  }

private:
  /// A link counts from 1 up for a node, and from -1 down for a value.
  int32_t Root = 0;
  Array<std::array<int32_t, 256>, size_t(1) << 17> Nodes;
  Array<T, size_t(1) << 20> Values;
};

} // namespace regbench::probe

#endif
