#pragma once

#include "camrail/curve/vec.hpp"
#include "camrail/rail/lens.hpp"
#include "camrail/rail/space.hpp"

namespace camrail {

/// A place on a rail. An open rail clamps it and a closed rail wraps it; exactly the end stays the end.
struct Playhead {
  enum class Kind { kDistance, kFraction, kTime, kParameter };

  Kind kind = Kind::kDistance;
  /// Metres, a share of the length, seconds or the raw parameter. Must be finite.
  double value = 0;

  static Playhead distance(double metres) noexcept { return {Kind::kDistance, metres}; }
  static Playhead fraction(double share) noexcept { return {Kind::kFraction, share}; }
  static Playhead time(double seconds) noexcept { return {Kind::kTime, seconds}; }
  static Playhead parameter(double raw) noexcept { return {Kind::kParameter, raw}; }
};

/// The camera at one playhead.
struct Pose {
  double distance_m = 0;
  double fraction = 0;
  double time_s = 0;
  double parameter = 0;

  Vec3 position{};
  /// Unit vectors; `up` and `right` include bank and roll.
  Vec3 tangent{};
  Vec3 up{};
  Vec3 right{};
  /// Its sign is continuous along the rail and from lap to lap.
  Quat orientation{1, 0, 0, 0};

  /// Positive leans right.
  double bank_deg = 0;
  double roll_deg = 0;
  /// Never negative, and always finite.
  double curvature_per_m = 0;
  double speed_mps = 0;
  /// The length of the derivative of position by `parameter`.
  double derivative_length_m = 0;

  Lens lens{};
};

/// `pose`, which is in Blender's space, as an engine that uses `space` wants it.
Pose pose_in(Space space, const Pose& pose) noexcept;

}  // namespace camrail
