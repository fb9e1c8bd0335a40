#include "camrail/motion/cells.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/curve/table.hpp"
#include "camrail/motion/motion_probe.hpp"
#include "camrail/rail/baked.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

/// The times, other than the ends of spans, at which the motion starts a new formula. Sorted.
std::vector<double> formula_breaks_s(const Rail::Baked& rail, int parts) {
  std::vector<double> times_s;
  rail.roll_deg.append_breaks(times_s);
  for (double& place : times_s)
    place = rail.timing.at_distance(std::clamp(place, 0.0, rail.curve.length_m())).time_s;
  if (rail.aim) rail.aim->append_breaks(times_s);
  rail.lens.append_breaks(times_s);
  const std::vector<double> phases_s = rail.timing.breaks_s();
  for (std::size_t i = 0; i + 1 < phases_s.size(); ++i) {
    for (int part = 0; part < parts; ++part)
      times_s.push_back(maths::lerp(phases_s[i], phases_s[i + 1], static_cast<double>(part) / parts));
  }
  if (rail.shake) {
    const double knots = rail.timing.duration_s() / rail.shake->step_s();
    if (knots > kMaxTableRows)
      throw InvalidInput("shake.frequency_hz", "is too high to check over so long a rail");
    checkpoint(static_cast<std::size_t>(knots) * 3 * sizeof(double));
    for (int knot = 1; knot < knots; ++knot) times_s.push_back(knot * rail.shake->step_s());
  }
  sort_distinct(times_s);
  return times_s;
}

/// Whether the camera moves through a place where the derivative vanishes on a bend, as at a cusp or a
/// zero-length handle. The curvature has no bound there, even if the direction has no step.
bool sweeps_stop(const Rail::Baked& rail, const CurvePoint& point) {
  constexpr double kStraight = 1e-9;
  if (rail.is_tripod() || rail.timing.timed_curve() || point.u != 0 ||
      rail.curve.piece(point).stop_order != 1)
    return false;
  const Cubic& cubic = rail.curve.piece(point).cubic;
  return glm::length(glm::cross(cubic.c2, cubic.c3)) > kStraight * glm::dot(cubic.c2, cubic.c2) &&
         rail.timing.at_distance(point.distance_m).speed_mps > kAtRest;
}

}  // namespace

std::vector<Cell> cells_of(const Rail::Baked& rail, int parts) {
  checkpoint(rail.timing.memory_bytes() + (rail.aim ? rail.aim->memory_bytes() : 0) +
             rail.lens.memory_bytes());
  const std::vector<double> times_s = formula_breaks_s(rail, parts);
  const auto spans = static_cast<std::uint32_t>(rail.curve.spans().size());
  checkpoint((times_s.size() + spans + 1) * sizeof(Cell));
  std::vector<Cell> cells;
  cells.reserve(times_s.size() + spans + 1);
  auto next = times_s.begin();
  double from_s = 0;
  bool after_stop = false;
  for (std::uint32_t span = 0; span < spans; ++span) {
    const CurvePoint end = rail.curve.span_end(span);
    const double to_s = span + 1 < spans ? rail.timing.at_point(end).time_s : rail.timing.duration_s();
    const bool leaves_stop = sweeps_stop(rail, rail.curve.span_start(span));
    const bool meets_stop = sweeps_stop(rail, end);
    after_stop = after_stop || leaves_stop;
    const auto reach = [&](double time_s) {
      if (time_s <= from_s) return;
      cells.push_back({std::exchange(from_s, time_s), time_s, 0, span, !leaves_stop && !meets_stop,
                       std::exchange(after_stop, false)});
    };
    for (; next != times_s.end() && *next < to_s; ++next) reach(*next);
    reach(to_s);
    after_stop = after_stop || meets_stop;
  }
  if (after_stop) cells.push_back({from_s, from_s, 0, spans - 1, false, true});
  return cells;
}

std::vector<Cell> cells_between(std::span<const Cell> pass, bool closed, double origin_s, double rate,
                                double from_s, double to_s, std::size_t& spare) {
  std::vector<Cell> cells;
  const double lap_s = pass.back().to_s / rate;
  for (double lap = closed ? std::floor((from_s - origin_s) / lap_s) : 0; from_s < to_s; ++lap) {
    const double start_s = origin_s + lap * lap_s;
    const auto over = [&](const Cell& cell) { return start_s + cell.to_s / rate <= from_s; };
    for (auto cell = std::partition_point(pass.begin(), pass.end(), over); from_s < to_s; ++cell) {
      if (spare-- == 0) throw InvalidInput("shots", "cover too much of their rails to check at once");
      if (cell == pass.end()) break;
      checkpoint(3 * sizeof(Cell));
      const double end_s = std::clamp(start_s + cell->to_s / rate, from_s, to_s);
      cells.push_back(
          {std::exchange(from_s, end_s), end_s, start_s, cell->span, cell->bounded, cell->after_stop});
    }
    if (!closed) break;
  }
  return cells;
}

}  // namespace camrail
