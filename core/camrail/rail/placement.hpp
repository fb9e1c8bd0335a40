#pragma once

#include <optional>

#include "camrail/curve/spline.hpp"
#include "camrail/rail/spec.hpp"

namespace camrail {

/// Takes what a rail's author wrote to the stage: into Blender's space, then through `placement`.
class Placer {
 public:
  explicit Placer(const RailSpec& spec) noexcept;

  Vec3 position(const Vec3& written) const noexcept;
  Vec3 handle(const Vec3& written) const noexcept;
  /// `written` is not zero; the answer is unit.
  Quat orientation(const Quat& written) const noexcept;

  /// Its turn alone.
  const Quat& rotation() const noexcept { return rotation_; }

  /// Where Blender's +Y points after the yaw.
  Vec3 north() const noexcept { return {sine_, cosine_, 0}; }

 private:
  Space space_;
  Vec3 offset_;
  double scale_;
  double yaw_rad_;
  double sine_;
  double cosine_;
  /// Its tilt and roll, if it has either.
  std::optional<Quat> lean_;
  Quat rotation_;
  /// Without a placement, every bit of a position stays.
  bool moves_;
};

/// The curve of a valid rail, on the stage.
Spline spline_of(const RailSpec& spec);

}  // namespace camrail
