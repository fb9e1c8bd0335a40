#include "camrail/playback/frame_blend.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/ext/quaternion_common.hpp>
#include <glm/ext/quaternion_geometric.hpp>

#include "camrail/curve/maths.hpp"
#include "camrail/rail/head_angles.hpp"

namespace camrail {
namespace {

using Number = double CameraFrame::*;

constexpr std::array<Number, 5> kPlayheadNumbers{&CameraFrame::time_s, &CameraFrame::distance_m,
                                                 &CameraFrame::fraction, &CameraFrame::parameter,
                                                 &CameraFrame::shot_time_s};
constexpr std::array<Number, 6> kMotionNumbers{&CameraFrame::bank_deg,
                                               &CameraFrame::roll_deg,
                                               &CameraFrame::curvature_per_m,
                                               &CameraFrame::speed_mps,
                                               &CameraFrame::derivative_length_m,
                                               &CameraFrame::shot_weight};

Quat turn_of(const CameraFrame& frame) noexcept {
  return glm::normalize(
      Quat(frame.orientation[3], frame.orientation[0], frame.orientation[1], frame.orientation[2]));
}

/// At an even rate, and ending with the sign of `to`.
Quat turn_between(Quat from, const Quat& to, double weight) noexcept {
  if (glm::dot(from, to) < 0) from = -from;
  const double angle = 2 * maths::atan2(glm::length(to + -from), glm::length(to + from));
  if (angle == 0) return to;
  return glm::normalize(from * maths::sin_cos((1 - weight) * angle).sine +
                        to * maths::sin_cos(weight * angle).sine);
}

/// Where the rail reverses the mix may have no direction, and then `to` stays.
void mix_direction(std::span<const double, 3> from, double weight, std::span<double, 3> to) noexcept {
  constexpr double kMinLength = 1e-3;
  const Vec3 mixed = Vec3(from[0], from[1], from[2]) * (1 - weight) + Vec3(to[0], to[1], to[2]) * weight;
  const double length = glm::length(mixed);
  for (int i = 0; i < 3 && length > kMinLength; ++i) to[i] = mixed[i] / length;
}

/// Focus moves evenly in 1/distance, as in a sequence's blend. A number that one side lacks is the other's.
void mix_lens(const CameraFrame& from, double weight, CameraFrame& to) noexcept {
  const auto mix = [&](Number number, bool inverse = false) {
    const double a = from.*number;
    double& b = to.*number;
    if (a <= 0 || a == b) return b;
    if (b <= 0) return b = a;
    return b = inverse ? 1 / maths::lerp(1 / a, 1 / b, weight) : maths::lerp(a, b, weight);
  };
  const Lens lens{mix(&CameraFrame::focal_length_mm), mix(&CameraFrame::focus_distance_m, true),
                  mix(&CameraFrame::f_stop), mix(&CameraFrame::sensor_width_mm),
                  mix(&CameraFrame::sensor_height_mm)};
  if (lens.focal_length_mm <= 0) return;
  to.horizontal_fov_deg = lens.horizontal_fov_deg();
  to.vertical_fov_deg = lens.vertical_fov_deg();
}

}  // namespace

CameraFrame blend_frames(const CameraFrame& from, const CameraFrame& to, double weight) noexcept {
  CameraFrame out = to;
  if (weight == 1) return out;
  for (int i = 0; i < 3; ++i) out.position[i] = maths::lerp(from.position[i], to.position[i], weight);
  const Quat turn = turn_between(turn_of(from), turn_of(to), weight);
  const std::array parts{turn.x, turn.y, turn.z, turn.w};
  std::copy(parts.begin(), parts.end(), out.orientation);
  const HeadAngles angles = head_angles(orientation_from(*space_numbered(to.space), turn));
  out.pan_deg = angles.pan_deg;
  out.tilt_deg = angles.tilt_deg;
  out.camera_roll_deg = angles.roll_deg;
  mix_direction(from.tangent, weight, out.tangent);
  mix_direction(from.up, weight, out.up);
  mix_direction(from.right, weight, out.right);
  for (const Number number : kMotionNumbers) out.*number = maths::lerp(from.*number, to.*number, weight);
  mix_lens(from, weight, out);
  return out;
}

CameraFrame interpolate_frames(const CameraFrame& frame, const CameraFrame& next, double share) noexcept {
  if (share == 0 || next.cut != frame.cut) return frame;
  CameraFrame out = blend_frames(next, frame, 1 - share);
  if (std::abs(next.fraction - frame.fraction) > 0.5) return out;
  for (const Number number : kPlayheadNumbers) out.*number = maths::lerp(frame.*number, next.*number, share);
  return out;
}

}  // namespace camrail
