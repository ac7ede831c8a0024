// The two sides of a comparison.

#ifndef REGBENCH_SUPPORT_SIDES_H
#define REGBENCH_SUPPORT_SIDES_H

#include "regbench/v1/submission.pb.h"

namespace regbench {

constexpr v1::Side BothSides[] = {v1::SIDE_BASE, v1::SIDE_HEAD};

/// One value for each side.
template <typename T> struct PerSide {
  T Base, Head;

  T &operator[](v1::Side Side) { return Side == v1::SIDE_BASE ? Base : Head; }
  const T &operator[](v1::Side Side) const {
    return Side == v1::SIDE_BASE ? Base : Head;
  }
};

} // namespace regbench

#endif
