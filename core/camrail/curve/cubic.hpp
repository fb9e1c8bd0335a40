#pragma once

#include <array>

#include "camrail/curve/vec.hpp"

namespace camrail {

/// c0 + c1·u + c2·u² + c3·u³.
struct Cubic {
  Vec3 c0{};
  Vec3 c1{};
  Vec3 c2{};
  Vec3 c3{};

  Vec3 at(double u) const noexcept { return c0 + u * (c1 + u * (c2 + u * c3)); }
  Vec3 derivative(double u) const noexcept { return c1 + u * (2.0 * c2 + (3 * u) * c3); }

  /// The same curve, with its parameter counted from `origin`.
  Cubic about(double origin) const noexcept;
};

/// One link of a curve, for t from 0 to 1. Hermite form keeps the ends exact, and keeps the derivatives
/// free of the rounding of large coordinates.
struct Segment {
  Vec3 start{};
  Vec3 end{};
  Vec3 start_derivative{};
  Vec3 end_derivative{};

  Cubic cubic() const noexcept;
  std::array<Vec3, 4> bezier() const noexcept;
};

}  // namespace camrail
