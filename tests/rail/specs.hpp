#pragma once

#include <cmath>
#include <initializer_list>
#include <numbers>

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

}  // namespace camrail
