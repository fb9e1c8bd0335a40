#pragma once

#include <cmath>
#include <glm/ext/quaternion_geometric.hpp>
#include <initializer_list>
#include <numbers>
#include <string>

#include "camrail/rail/rail.hpp"
#include "tests/curve/reference.hpp"

namespace camrail {

constexpr double kPi = std::numbers::pi;

/// An open rail with no bank.
inline RailSpec through(std::initializer_list<Vec3> positions, CurveKind curve = CurveKind::kCatmullRom) {
  RailSpec spec{.curve = curve, .bank = {.gain = 0}};
  for (const Vec3& position : positions) spec.points.push_back({position});
  return spec;
}

/// A level right turn, with the default bank.
inline RailSpec circle(double radius_m) {
  RailSpec spec{.curve = CurveKind::kNatural, .closed = true};
  for (int i = 0; i < 64; ++i) {
    spec.points.push_back({radius_m * Vec3{std::cos(i * kPi / 32), -std::sin(i * kPi / 32), 0}});
  }
  return spec;
}

/// Any kind of curve, open or closed, through 6 or 7 points with roll keys.
inline RailSpec random_spec(Random& random) {
  RailSpec spec{.curve = static_cast<CurveKind>(random.below(7)),
                .alpha = random.below(3) / 2.0,
                .closed = random.below(2) == 0,
                .frame = static_cast<FrameKind>(random.below(3)),
                .timing = {.duration_s = 10, .ease = static_cast<Ease>(random.below(5))}};
  spec.points.resize(spec.closed ? 6 : 7);
  for (PointSpec& point : spec.points) point.position = random.vector(10);
  spec.points[0].roll_deg = random.between(-400, 400);
  return spec;
}

/// Open or closed, timed or paced, with holds, aim keys of both kinds, lens keys and a marker on every point.
inline RailSpec random_shot(Random& random) {
  RailSpec spec{.closed = random.below(2) == 0};
  const int pace = random.below(4);
  if (pace == 1) spec.timing = {.duration_s = 20, .ease = static_cast<Ease>(random.below(5))};
  if (pace == 2) spec.timing = {.duration_s = 20, .ramp_in_s = 2, .ramp_out_s = 3};
  const int aim_kinds = 1 + random.below(3);
  for (int i = 0; i < 7; ++i) {
    const bool returns = spec.closed && i == 6;
    PointSpec point{.position = returns ? spec.points[0].position : random.vector(10),
                    .marker = std::to_string(i)};
    if (pace == 0 && i > 0 && (i == 6 || random.below(2) == 0)) point.time_s = 3 * i + random.between(0, 1);
    if (random.below(4) == 0) point.hold_s = random.between(0.1, 1);
    if (!returns && random.below(2) == 0) point.f_stop = random.between(1, 16);
    if (const int kind = returns ? 2 : random.below(aim_kinds); kind == 0) {
      point.look_at = random.vector(5) - Vec3{0, 0, 20};
    } else if (kind == 1) {
      point.orientation = glm::normalize(Quat(random.between(-1, 1), random.vector(1)));
    }
    spec.points.push_back(point);
  }
  return spec;
}

}  // namespace camrail
