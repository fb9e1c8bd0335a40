#include "camrail/playback/shot_aim.hpp"

#include <algorithm>
#include <cmath>

#include "camrail/curve/table.hpp"
#include "camrail/rail/baked.hpp"

namespace camrail {
namespace {

/// Even steps, of which each holds about one segment of either rail at most, but not so many that a long take
/// costs more than a short one. The gaze halves them wherever the view turns.
std::vector<double> first_breaks_s(const Rail& camera, const Rail& target, double rate, double length_s) {
  constexpr double kMostSteps = 128;
  const auto segments_per_s = [](const Rail& rail) {
    return static_cast<double>(rail.segment_count()) / rail.duration_s();
  };
  const double wanted = 2 * length_s * std::max(rate * segments_per_s(camera), segments_per_s(target));
  const double steps = std::clamp(std::ceil(wanted), 4.0, kMostSteps);
  std::vector<double> breaks_s;
  for (int i = 0; i <= static_cast<int>(steps); ++i) breaks_s.push_back(maths::lerp(0, length_s, i / steps));
  return breaks_s;
}

/// `orientation`, which looks along `from`, panned and tilted to look along `to`.
Quat swung(const Quat& orientation, const Vec3& from, const Vec3& to) noexcept {
  const auto tilt_rad = [](const Vec3& way) {
    return maths::atan2(way.z, std::sqrt(way.x * way.x + way.y * way.y));
  };
  const auto about = [](const Vec3& axis, double angle_rad) {
    return turned({1, 0, 0, 0}, axis * angle_rad);
  };
  const double pan_rad = maths::atan2(from.x * to.y - from.y * to.x, from.x * to.x + from.y * to.y);
  const Vec3 right = level_basis(basis_of(orientation).tangent).right;
  return about({0, 0, 1}, pan_rad) * about(right, tilt_rad(to) - tilt_rad(from)) * orientation;
}

}  // namespace

ShotAim::ShotAim(const ShotSpec& shot, const Source::Fit& fit, double start_s, std::size_t most_rows)
    : camera_(shot.rail.rail),
      target_(shot.target->rail),
      offset_(shot.target_offset),
      start_s_(start_s),
      length_s_(fit.length_s),
      in_s_(fit.in_s),
      rate_(shot.rate) {
  zoom_mm_per_m_ = camera_.sample(Playhead::time(in_s_)).lens.focal_length_mm /
                   std::max(glm::length(sight(0)), kNearestFocusM);
  const Gaze::Sight true_sight = [this](double into_s) { return sight(into_s); };
  const Vec3& north = camera_.baked().north;
  std::vector<double> breaks_s = first_breaks_s(camera_, target_, rate_, length_s_);
  swerves_ = Swerves(true_sight, breaks_s, false, north);
  swerves_.append_breaks(breaks_s);
  for (double& time_s : breaks_s) time_s = std::clamp(time_s, 0.0, length_s_);
  if (length_s_ > 0) sort_distinct(breaks_s);
  gaze_.emplace([this](double into_s) { return swerves_.bend(into_s, sight(into_s)); }, breaks_s, false,
                north, most_rows);
}

Vec3 ShotAim::target(double into_s) const noexcept {
  return target_.baked().position_when(start_s_ + into_s) + offset_;
}

Vec3 ShotAim::sight(double into_s) const noexcept {
  into_s = std::clamp(into_s, 0.0, length_s_);
  return target(into_s) - camera_.baked().position_when(in_s_ + into_s * rate_);
}

void ShotAim::apply(double into_s, bool moved, Pose& pose) const noexcept {
  into_s = std::clamp(into_s, 0.0, length_s_);
  const Vec3 seen = target(into_s) - pose.position;
  const Vec3 baked = moved ? sight(into_s) : seen;
  pose.orientation = gaze_->at(into_s, swerves_.bend(into_s, baked), pose.roll_deg * kRadPerDeg);
  if (moved) pose.orientation = swung(pose.orientation, baked, seen);
  const Rail::Baked& rail = camera_.baked();
  rail.follow_target(glm::length(seen), zoom_mm_per_m_, pose.lens);
  if (rail.shake) rail.shake->apply(pose);
}

std::size_t ShotAim::memory_bytes() const noexcept {
  return sizeof(ShotAim) + swerves_.memory_bytes() + gaze_->memory_bytes();
}

}  // namespace camrail
