#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "camrail/curve/cubic.hpp"
#include "camrail/curve/curve_kind.hpp"

namespace camrail {

/// Consecutive points this close are one point.
constexpr double kSamePointM = 1e-6;

inline bool same_point(const Vec3& a, const Vec3& b) noexcept { return glm::distance(a, b) <= kSamePointM; }

struct ControlPoint {
  Vec3 position{};
  /// Only a Hermite or a timed curve reads these.
  std::optional<Vec3> tangent{};
  std::optional<Vec3> tangent_out{};
  /// Only a timed curve reads these. Each point is left before the next is reached.
  double time_s = 0;
  double hold_s = 0;
};

struct SplineShape {
  CurveKind kind = CurveKind::kCatmullRom;
  double alpha = 0.5;
  double tension = 0.5;
  bool closed = false;
};

struct Spline {
  /// Empty if all the points are equal.
  std::vector<Segment> segments;
  /// For each point, the segment that starts at it (or the number of segments, at the end). Equal points
  /// share a knot, and a Bezier handle has none.
  std::vector<std::optional<std::size_t>> knots;
};

/// Every how many points a curve of this kind passes through one: 3 or 2 for Beziers, else 1.
std::size_t points_per_segment(CurveKind kind) noexcept;

/// `points` is not empty, and makes whole segments; a closed curve may repeat its first point at the end.
Spline make_spline(std::span<const ControlPoint> points, const SplineShape& shape);

/// That of `CurveKind::kTimed`: each segment's parameter is the share of its time. A closed one's last point
/// repeats its first.
Spline timed_spline(std::span<const ControlPoint> points, bool closed);

}  // namespace camrail
