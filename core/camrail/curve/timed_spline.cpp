// The cubic spline in time, with a continuous acceleration wherever no velocity is given and the camera does
// not wait. Its free ends are de Boor's "not-a-knot".

#include <algorithm>

#include "camrail/curve/spline.hpp"

namespace camrail {
namespace {

/// An arrival or a departure.
struct Waypoint {
  Vec3 position{};
  /// Until the next.
  double gap_s = 0;
  std::optional<Vec3> arriving{};
  std::optional<Vec3> leaving{};
  bool waits = false;
};

/// Of a tridiagonal system in the velocities.
struct Equation {
  double before = 0;
  double own = 1;
  double after = 0;
  Vec3 sum{};
};

/// For a free end, from the two stretches beside it, nearest first. Its neighbour's factor is `after`.
Equation free_end(double gap_s, const Vec3& mean, double next_gap_s, const Vec3& next_mean, bool has_next) {
  // Carried over a much longer gap, the cubic of the next one would swing wide. A parabola does not.
  constexpr double kLongestShare = 4;
  if (!has_next || gap_s > kLongestShare * next_gap_s) return {0, 1, 1, 2.0 * mean};
  const double both_s = gap_s + next_gap_s;
  return {0, next_gap_s, both_s,
          ((gap_s + 2 * both_s) * next_gap_s * mean + gap_s * gap_s * next_mean) / both_s};
}

/// Gives velocities to two or more waypoints, of which only the outer ones may have any.
void solve_run(std::span<Waypoint> run) {
  const std::size_t last = run.size() - 1;
  const auto gap_s = [&](std::size_t i) { return run[std::min(i, last - 1)].gap_s; };
  const auto mean = [&](std::size_t i) {
    i = std::min(i, last - 1);
    return (run[i + 1].position - run[i].position) / run[i].gap_s;
  };
  const bool both_free = !run.front().leaving && !run.back().arriving;
  if (last == 1 && both_free) run.front().leaving = run.back().arriving = mean(0);
  const bool has_next = last > (both_free ? 2 : 1);

  std::vector<Equation> rows(run.size());
  rows.front() = run.front().leaving ? Equation{.sum = *run.front().leaving}
                                     : free_end(gap_s(0), mean(0), gap_s(1), mean(1), has_next);
  rows.back() = run.back().arriving
                    ? Equation{.sum = *run.back().arriving}
                    : free_end(gap_s(last - 1), mean(last - 1), gap_s(last - 2), mean(last - 2), has_next);
  std::swap(rows.back().before, rows.back().after);
  for (std::size_t i = 1; i < last; ++i) {
    rows[i] = {gap_s(i), 2 * (gap_s(i - 1) + gap_s(i)), gap_s(i - 1),
               3.0 * (gap_s(i) * mean(i - 1) + gap_s(i - 1) * mean(i))};
  }
  for (std::size_t i = 1; i <= last; ++i) {
    const double factor = rows[i].before / rows[i - 1].own;
    rows[i].own -= factor * rows[i - 1].after;
    rows[i].sum -= factor * rows[i - 1].sum;
  }
  Vec3 velocity{};
  for (std::size_t i = last + 1; i-- > 0;) {
    velocity = (rows[i].sum - rows[i].after * velocity) / rows[i].own;
    if (i > 0) run[i].arriving = velocity;
    if (i < last) run[i].leaving = velocity;
  }
}

void solve_open(std::span<Waypoint> waypoints) {
  for (std::size_t from = 0, to = 1; to < waypoints.size(); ++to) {
    if (to + 1 < waypoints.size() && !waypoints[to].arriving && !waypoints[to].leaving) continue;
    solve_run(waypoints.subspan(from, to - from + 1));
    from = to;
  }
}

/// Each waypoint at least halves what an end does to the rest, so some laps' worth more makes it periodic.
void solve_closed(std::vector<Waypoint>& waypoints) {
  constexpr std::size_t kMargin = 64;
  Waypoint& first = waypoints.front();
  const Waypoint& last = waypoints.back();
  if (last.arriving) first.arriving = last.arriving;
  if (!first.leaving) first.leaving = last.leaving;
  const std::size_t count = waypoints.size() - 1;
  std::vector<Waypoint> laps;
  laps.reserve(count + 1 + 2 * kMargin);
  for (std::size_t i = 0; i <= count + 2 * kMargin; ++i)
    laps.push_back(waypoints[(i + kMargin * (count - 1)) % count]);
  solve_open(laps);
  for (std::size_t i = 0; i <= count; ++i) waypoints[i] = laps[kMargin + i % count];
}

/// Between equal points the camera waits, unless a velocity takes it away and back.
void find_waits(std::vector<Waypoint>& waypoints) {
  // A far smaller move could not be measured, as the squares of its lengths underflow.
  constexpr double kNoMoveM = 1e-20;
  for (std::size_t i = 0; i + 1 < waypoints.size(); ++i) {
    Waypoint& from = waypoints[i];
    Waypoint& to = waypoints[i + 1];
    const auto rests = [&](const std::optional<Vec3>& velocity) {
      return glm::length(velocity.value_or(Vec3{}) * from.gap_s) <= kNoMoveM;
    };
    from.waits = same_point(from.position, to.position) && rests(from.leaving) && rests(to.arriving);
    if (!from.waits) continue;
    to.position = from.position;
    from.leaving = to.arriving = Vec3{};
    if (!from.arriving) from.arriving = Vec3{};
    if (!to.leaving) to.leaving = Vec3{};
  }
}

}  // namespace

Spline timed_spline(std::span<const ControlPoint> points, bool closed) {
  std::vector<Waypoint> waypoints;
  waypoints.reserve(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const ControlPoint& point = points[i];
    const double gap_s = i + 1 < points.size() ? points[i + 1].time_s - (point.time_s + point.hold_s) : 0;
    Waypoint waypoint{point.position, gap_s, point.tangent,
                      point.tangent_out ? point.tangent_out : point.tangent};
    if (point.hold_s > 0) {
      waypoints.push_back({point.position, point.hold_s, waypoint.arriving});
      waypoint.leaving = waypoint.leaving.value_or(Vec3{});
      waypoints.back().leaving = waypoint.arriving = Vec3{};
    }
    waypoints.push_back(waypoint);
  }
  find_waits(waypoints);
  closed&& waypoints.size() > 1 ? solve_closed(waypoints) : solve_open(waypoints);

  Spline spline;
  spline.segments.reserve(points.size());
  std::size_t i = 0;
  for (const ControlPoint& point : points) {
    spline.knots.emplace_back(spline.segments.size());
    if (point.hold_s > 0) ++i;
    if (const Waypoint& from = waypoints[i++]; i < waypoints.size() && !from.waits) {
      const Waypoint& to = waypoints[i];
      spline.segments.push_back(
          {from.position, to.position, *from.leaving * from.gap_s, *to.arriving * from.gap_s});
    }
  }
  return spline;
}

}  // namespace camrail
