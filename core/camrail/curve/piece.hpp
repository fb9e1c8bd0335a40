#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "camrail/curve/cubic.hpp"

namespace camrail {

/// h0 + h1·u + h2·u²: a vector along the direction of travel.
struct Heading {
  Vec3 h0{};
  Vec3 h1{};
  Vec3 h2{};

  Vec3 at(double u) const noexcept { return h0 + u * (h1 + u * h2); }
  Vec3 derivative(double u) const noexcept { return h1 + (2 * u) * h2; }
};

/// How a curve moves at one place.
struct Motion {
  /// Unit. Where the derivative vanishes, the limit from inside the piece.
  Vec3 tangent{};
  /// Its part across `tangent` is the curvature vector. Zero where the derivative vanishes.
  Vec3 bend_per_m{};
  /// The length of the derivative by the segment's parameter.
  double speed = 0;
  /// `tangent` before it was made unit, and its length then.
  Vec3 ahead{1, 0, 0};
  double ahead_size = 1;
};

/// Part of a segment, written about its slow end so that nothing cancels where the derivative is small.
/// Its parameter is u = t − `origin`, and runs from 0 to `reach`, which is negative if the slow end is last.
struct Piece {
  Cubic cubic{};
  double origin = 0;
  double reach = 1;
  std::uint32_t segment = 0;
  /// How many derivatives vanish at u = 0: none, one (a cusp or a zero-length handle) or two.
  std::uint32_t stop_order = 0;

  /// The derivative divided by `stop_factor`, so that it has a direction even at a stop.
  Heading heading() const noexcept {
    if (stop_order == 0) [[likely]] {
      return {cubic.c1, 2.0 * cubic.c2, 3.0 * cubic.c3};
    }
    if (stop_order == 1) return {std::copysign(2.0, reach) * cubic.c2, std::copysign(3.0, reach) * cubic.c3};
    return {3.0 * cubic.c3};
  }

  double stop_factor(double u) const noexcept {
    if (stop_order == 0) [[likely]] {
      return 1;
    }
    return stop_order == 1 ? std::abs(u) : u * u;
  }

  /// Always finite.
  Motion motion(double u) const noexcept {
    // Far below any speed that rounding can tell from zero, and far above overflow in what follows.
    constexpr double kStill = 1e-50;
    Heading h = heading();
    Vec3 ahead = h.at(u);
    const double size = glm::length(ahead);
    if (size < kStill) [[unlikely]] {
      return {{1, 0, 0}};
    }
    const double speed = size * stop_factor(u);
    return {ahead / size, h.derivative(u) * (speed < kStill ? 0 : 1 / (size * speed)), speed, ahead, size};
  }

  /// The arc length from `from` to `to`, by one Gauss rule: for a range within one span.
  double length_m(double from, double to) const noexcept;
};

/// Appends the pieces of `segment`, in order: one, unless its derivative vanishes or nearly does.
void append_pieces(const Segment& segment, std::uint32_t index, std::vector<Piece>& pieces);

}  // namespace camrail
