#pragma once

#include <array>

#include "camrail/curve/vec.hpp"

namespace camrail {

/// Turns a run of orientations into Euler angles that never wrap, so that a program which interpolates
/// them does not spin the camera between two frames.
class EulerTrack {
 public:
  /// `order` holds the three axes, 0 for X, in the order that they turn the camera.
  explicit EulerTrack(const std::array<int, 3>& order) noexcept : order_(order) {}

  /// Radians about X, Y and Z for a unit quaternion: of all that give it, the nearest to the answer before.
  Vec3 next(const Quat& orientation) noexcept;
  /// As if that had been the answer before.
  void go_on_from(const Vec3& angles_rad) noexcept { last_rad_ = angles_rad; }

 private:
  Vec3 with_first_angle(const Quat& orientation, double first_rad) const noexcept;
  /// 1 if the order is a rotation of X, Y, Z, and else -1.
  double parity() const noexcept { return (order_[0] + 1) % 3 == order_[1] ? 1 : -1; }

  std::array<int, 3> order_;
  Vec3 last_rad_{0};
};

}  // namespace camrail
