#pragma once

#include "camrail/curve/piece.hpp"
#include "camrail/curve/polynomial.hpp"

namespace camrail {

/// The roll that makes the smallest rotation from a first tangent rotation-minimizing, along part of a span.
/// It is the area on the unit sphere between the tangent's path and the great circle back to the first.
class Twist {
 public:
  Twist() = default;

  /// Over the parameters from `from`, where the heading is along the unit `first_tangent`, to `to`.
  Twist(const Heading& heading, const Vec3& first_tangent, double from, double to) noexcept;

  /// Within 1e-9 rad.
  double at_rad(double u) const noexcept { return evaluate_in_pairs(terms_, (u - middle_) * per_half_); }

  /// The roll at `to`, to rounding, since its error adds up along a rail.
  static double whole_rad(const Heading& heading, const Vec3& first_tangent, double from, double to) noexcept;

 private:
  double middle_ = 0;
  double per_half_ = 0;
  Polynomial<12> terms_{};
};

}  // namespace camrail
