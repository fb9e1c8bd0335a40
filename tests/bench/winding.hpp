#pragma once

#include <cmath>
#include <cstdint>

#include "camrail/curve/vec.hpp"

namespace camrail {

/// Point `i` of the benchmarks' rail, a uniform Catmull-Rom. The first 64 make 637.8 m.
inline Vec3 winding_point(std::int64_t i) {
  const double a = static_cast<double>(i) + 0.45 * std::sin(1.7 * static_cast<double>(i));
  return {8 * a, 10 * std::sin(0.9 * a), 3 * std::sin(0.37 * a) + 5};
}

}  // namespace camrail
