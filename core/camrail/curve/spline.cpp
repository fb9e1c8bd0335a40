#include "camrail/curve/spline.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "camrail/curve/maths.hpp"

namespace camrail {
namespace {

using Knots = std::vector<std::optional<std::size_t>>;

/// A point given twice arrives as the first and leaves as the second.
void merge(ControlPoint& first, const ControlPoint& second) {
  const std::optional<Vec3> leaving = second.tangent_out ? second.tangent_out : second.tangent;
  if (leaving) first.tangent_out = leaving;
  if (!first.tangent) first.tangent = second.tangent;
}

std::vector<ControlPoint> distinct_points(std::span<const ControlPoint> points, bool closed, Knots& knots) {
  std::vector<ControlPoint> kept;
  for (const ControlPoint& point : points) {
    if (!kept.empty() && same_point(kept.back().position, point.position)) {
      merge(kept.back(), point);
    } else {
      kept.push_back(point);
    }
    knots.emplace_back(kept.size() - 1);
  }
  while (closed && kept.size() > 1 && same_point(kept.back().position, kept.front().position)) {
    ControlPoint seam = kept.back();
    kept.pop_back();
    merge(seam, kept.front());
    seam.position = kept.front().position;
    kept.front() = seam;
  }
  for (auto& knot : knots) knot = std::min(*knot, kept.size());
  return kept;
}

/// The chords and knot gaps on either side of each of two or more distinct points. An open end mirrors its
/// neighbour, so it has the same chord on both sides.
class Polygon {
 public:
  struct Side {
    Vec3 chord{};
    double gap = 0;
  };

  Polygon(std::span<const ControlPoint> points, const SplineShape& shape)
      : points_(points.size()), closed_(shape.closed) {
    for (std::size_t i = 0; i < (closed_ ? points_ : points_ - 1); ++i) {
      const Vec3 chord = points[next(i)].position - points[i].position;
      sides_.push_back({chord, maths::pow(glm::length(chord), shape.alpha)});
    }
  }

  std::size_t points() const { return points_; }
  std::size_t sides() const { return sides_.size(); }
  std::size_t next(std::size_t i) const { return neighbour(i + 1 < points_, i + 1, 0, i - 1); }
  std::size_t previous(std::size_t i) const { return neighbour(i > 0, i - 1, points_ - 1, 1); }
  const Side& after(std::size_t i) const { return sides_[std::min(i, sides_.size() - 1)]; }
  const Side& before(std::size_t i) const { return sides_[neighbour(i > 0, i - 1, points_ - 1, 0)]; }

  /// The weight of the side before a point, in the parabola through the point and its neighbours.
  double weight_before(std::size_t i) const { return after(i).gap / (before(i).gap + after(i).gap); }

  Vec3 parabola_velocity(std::size_t i) const {
    const Vec3 arriving = before(i).chord / before(i).gap;
    const Vec3 leaving = after(i).chord / after(i).gap;
    return weight_before(i) * arriving + before(i).gap / (before(i).gap + after(i).gap) * leaving;
  }

 private:
  std::size_t neighbour(bool inside, std::size_t plain, std::size_t wrapped, std::size_t mirrored) const {
    if (inside) return plain;
    return closed_ ? wrapped : mirrored;
  }

  std::size_t points_;
  bool closed_;
  std::vector<Side> sides_;
};

/// A continuous second derivative means 2·v[i] + w·v[i−1] + (1 − w)·v[i+1] = 3·parabola[i], and at a
/// mirrored end the same row makes it zero. Each sweep at least halves the error, open or closed.
std::vector<Vec3> natural_velocities(const Polygon& polygon, const std::vector<Vec3>& parabola) {
  constexpr int kSweeps = 64;
  std::vector<Vec3> velocities = parabola;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (std::size_t i = 0; i < velocities.size(); ++i) {
      const double weight = polygon.weight_before(i);
      const Vec3 around =
          weight * velocities[polygon.previous(i)] + (1 - weight) * velocities[polygon.next(i)];
      velocities[i] = parabola[i] + (parabola[i] - around) / 2.0;
    }
  }
  return velocities;
}

std::vector<Vec3> velocities_of(const Polygon& polygon, const SplineShape& shape) {
  std::vector<Vec3> velocities;
  velocities.reserve(polygon.points());
  for (std::size_t i = 0; i < polygon.points(); ++i) velocities.push_back(polygon.parabola_velocity(i));
  if (shape.kind == CurveKind::kNatural) return natural_velocities(polygon, velocities);
  for (Vec3& velocity : velocities) velocity *= 2 * shape.tension;
  return velocities;
}

Segment bspline_segment(std::span<const ControlPoint> points, const Polygon& polygon, std::size_t i) {
  const auto position = [&](std::size_t k) {
    return points[k].position + (polygon.after(k).chord - polygon.before(k).chord) / 6.0;
  };
  const auto derivative = [&](std::size_t k) {
    return (polygon.after(k).chord + polygon.before(k).chord) / 2.0;
  };
  return {position(i), position(polygon.next(i)), derivative(i), derivative(polygon.next(i))};
}

std::vector<Segment> join(std::span<const ControlPoint> points, const SplineShape& shape) {
  if (points.size() < 2) return {};
  const Polygon polygon(points, shape);
  const std::vector<Vec3> velocities = velocities_of(polygon, shape);
  std::vector<Segment> segments;
  segments.reserve(polygon.sides());
  for (std::size_t i = 0; i < polygon.sides(); ++i) {
    const ControlPoint& from = points[i];
    const ControlPoint& to = points[polygon.next(i)];
    const auto& [chord, gap] = polygon.after(i);
    Segment segment{from.position, to.position, gap * velocities[i], gap * velocities[polygon.next(i)]};
    if (shape.kind == CurveKind::kBspline) {
      segment = bspline_segment(points, polygon, i);
    } else if (shape.kind == CurveKind::kLinear) {
      segment.start_derivative = segment.end_derivative = chord;
    } else if (shape.kind == CurveKind::kHermite) {
      segment.start_derivative = from.tangent_out.value_or(from.tangent.value_or(segment.start_derivative));
      segment.end_derivative = to.tangent.value_or(segment.end_derivative);
    }
    segments.push_back(segment);
  }
  return segments;
}

Spline bezier_spline(std::span<const ControlPoint> points, std::size_t degree, bool closed) {
  Spline spline{{}, Knots(points.size())};
  const std::size_t last = (closed ? points.size() : points.size() - 1) / degree * degree;
  const auto position = [&](std::size_t i) { return points[closed && i == last ? 0 : i].position; };
  const auto scale = static_cast<double>(degree);
  Vec3 start = position(0);
  spline.knots[0] = 0;
  for (std::size_t i = 0; i < last; i += degree) {
    const Vec3 end = position(i + degree);
    const Vec3 first_handle = position(i + 1);
    const Vec3 last_handle = position(i + degree - 1);
    if (!same_point(start, first_handle) || !same_point(start, last_handle) || !same_point(start, end)) {
      spline.segments.push_back(
          {start, end, scale * (first_handle - position(i)), scale * (end - last_handle)});
      start = end;
    }
    if (i + degree < points.size()) spline.knots[i + degree] = spline.segments.size();
  }
  return spline;
}

}  // namespace

std::size_t points_per_segment(CurveKind kind) noexcept {
  if (kind == CurveKind::kBezier) return 3;
  return kind == CurveKind::kQuadraticBezier ? 2 : 1;
}

Spline make_spline(std::span<const ControlPoint> points, const SplineShape& shape) {
  if (shape.kind == CurveKind::kTimed) return timed_spline(points, shape.closed);
  if (const std::size_t degree = points_per_segment(shape.kind); degree > 1) {
    return bezier_spline(points, degree, shape.closed);
  }
  Spline spline;
  spline.segments = join(distinct_points(points, shape.closed, spline.knots), shape);
  return spline;
}

}  // namespace camrail
