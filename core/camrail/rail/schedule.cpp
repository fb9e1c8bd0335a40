#include "camrail/rail/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "camrail/curve/key_curve.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

/// The ramp into and out of a hold, where `timing` gives none.
constexpr double kHoldRampS = 1;
/// What the rounding of a sum or a measured length may add to a time, as a share of it.
constexpr double kRoundingShare = 1e-12;

/// The speed follows 3x² − 2x³, up or down.
constexpr Polynomial<6> kRampIn{0, 0, 0, 2, -1};
constexpr Polynomial<6> kRampOut{0, 2, 0, -2, 1};

/// The cubic that starts and ends at these multiples of its mean speed.
Polynomial<6> cubic_shape(double first, double last) {
  return {0, first, 3 - 2 * first - last, first + last - 2};
}

/// Shares out the time between two timed stations that their holds leave.
void time_waits(std::span<Station> run) {
  const Station& from = run.front();
  const Station& to = run.back();
  const double length_m = to.distance_m - from.distance_m;
  double held_s = 0;
  std::size_t holder = 0;
  for (const Station& station : run.first(run.size() - 1)) {
    held_s += station.hold_s;
    if (station.hold_s > 0) holder = station.point;
  }
  const double free_s = *to.time_s - *from.time_s - held_s;
  const double rounding_s = kRoundingShare * *to.time_s;
  if (held_s > 0 && free_s < (length_m > 0 ? std::max(kShortestTimeS, rounding_s) : -rounding_s)) {
    throw InvalidInput(
        fmt::format("points[{}].hold_s", holder),
        fmt::format("leaves no time to arrive by points[{}].time_s, which is {}", to.point, *to.time_s));
  }
  held_s = from.hold_s;
  for (std::size_t i = 1; i + 1 < run.size(); ++i) {
    if (length_m > 0 && run[i].hold_s == 0) continue;
    const double share = length_m > 0 ? (run[i].distance_m - from.distance_m) / length_m
                                      : static_cast<double>(i) / static_cast<double>(run.size() - 1);
    run[i].time_s = std::min(*from.time_s + held_s + share * std::max(free_s, 0.0), *to.time_s);
    held_s += run[i].hold_s;
  }
}

/// Distance by time at each arrival and departure, with times that increase.
std::vector<Place> timed_distances(std::span<const Station> stations) {
  std::vector<Place> keys;
  for (const Station& station : stations) {
    if (!station.time_s) continue;
    // The end of a hold gives way to an arrival that it meets.
    while (!keys.empty() && keys.back().time_s >= *station.time_s) keys.pop_back();
    keys.push_back({*station.time_s, station.distance_m});
    const double leaves_s = *station.time_s + station.hold_s;
    if (leaves_s > *station.time_s) keys.push_back({leaves_s, station.distance_m});
  }
  return keys;
}

/// The travel between two holds, or a hold and an end of the rail.
struct Move {
  double start_m = 0;
  double end_m = 0;
  /// The hold before it.
  double wait_s = 0;
  bool from_rest = false;
  bool to_rest = false;
  double ramp_in_s = 0;
  double ramp_out_s = 0;
};

/// The last move has no length, and carries the hold at the end.
std::vector<Move> moves_between_holds(std::span<const Station> stations, double length_m, bool closed) {
  std::vector<Move> moves(1);
  const auto stop_at = [&](double distance_m) {
    moves.back().end_m = distance_m;
    if (distance_m > moves.back().start_m) moves.push_back({distance_m, distance_m});
  };
  for (const Station& station : stations) {
    if (station.hold_s == 0) continue;
    stop_at(station.distance_m);
    moves.back().wait_s += station.hold_s;
  }
  stop_at(length_m);
  const bool seam_rests = closed && (moves.front().wait_s > 0 || moves.back().wait_s > 0);
  for (std::size_t i = 0; i + 1 < moves.size(); ++i) {
    moves[i].from_rest = moves[i].wait_s > 0 || seam_rests;
    moves[i].to_rest = moves[i + 1].wait_s > 0 || seam_rests;
  }
  return moves;
}

void check_ramps(const TimingSpec& spec, double moving_s) {
  const double ramps_s = spec.ramp_in_s.value_or(0) + spec.ramp_out_s.value_or(0);
  if (ramps_s <= moving_s * (1 + kRoundingShare)) return;
  const char* pace = spec.speed_mps ? "the duration at timing.speed_mps" : "the duration at 1 m/s";
  throw InvalidInput(spec.ramp_in_s ? "timing.ramp_in_s" : "timing.ramp_out_s",
                     fmt::format("{} {} s, which is longer than {}, {} s",
                                 spec.ramp_in_s && spec.ramp_out_s ? "and timing.ramp_out_s take" : "takes",
                                 ramps_s, spec.duration_s ? "timing.duration_s" : pace, moving_s));
}

/// Gives each move ramps that fit its share of the time, and returns the cruise speed that they all have.
double fit_ramps(const TimingSpec& spec, std::span<Move> moves, double length_m, double moving_s) {
  const auto ramp_s = [](std::optional<double> given, bool rests) {
    return given.value_or(0) > 0 || !rests ? given.value_or(0) : kHoldRampS;
  };
  double lost_s = 0;
  for (Move& move : moves) {
    const double in_s = ramp_s(spec.ramp_in_s, move.from_rest);
    const double out_s = ramp_s(spec.ramp_out_s, move.to_rest);
    const double room_s = (move.end_m - move.start_m) / length_m * moving_s;
    const double scale = in_s + out_s > room_s ? room_s / (in_s + out_s) : 1;
    move.ramp_in_s = in_s * scale;
    move.ramp_out_s = out_s * scale;
    lost_s += (move.ramp_in_s + move.ramp_out_s) / 2;
  }
  return length_m / (moving_s - lost_s);
}

Polynomial<6> eased_shape(Ease ease, const Move& move) {
  if (ease == Ease::kSmootherstep) return {0, 0, 0, 10, -15, 6};
  if (ease == Ease::kEaseIn && !move.to_rest) return cubic_shape(0, 2);
  if (ease == Ease::kEaseOut && !move.from_rest) return cubic_shape(2, 0);
  return cubic_shape(0, 0);
}

}  // namespace

Schedule schedule_by_times(std::span<Station> stations, bool closed) {
  stations.front().time_s = 0;
  for (std::size_t from = 0, to = 1; to < stations.size(); ++to) {
    if (!stations[to].time_s) continue;
    time_waits(stations.subspan(from, to - from + 1));
    from = to;
  }
  const std::vector<Place> keys = timed_distances(stations);
  Schedule schedule{{}, keys.back().time_s};
  std::vector<Phase>& phases = schedule.phases;
  phases.reserve(keys.size() - 1);
  for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
    phases.push_back({keys[i].time_s, keys[i + 1].time_s - keys[i].time_s, keys[i].distance_m,
                      keys[i + 1].distance_m - keys[i].distance_m});
  }
  const auto mean_mps = [](const Phase& phase) { return phase.length_m / phase.duration_s; };
  const auto joint_mps = [&](const Phase& a, const Phase& b) {
    return monotone_slope(mean_mps(a), mean_mps(b), b.duration_s / (a.duration_s + b.duration_s));
  };
  const double seam_mps = joint_mps(phases.back(), phases.front());
  double first_mps = closed ? seam_mps : mean_mps(phases.front());
  for (std::size_t i = 0; i < phases.size(); ++i) {
    const double mean = mean_mps(phases[i]);
    const double end_mps = closed ? seam_mps : mean;
    const double last_mps = i + 1 < phases.size() ? joint_mps(phases[i], phases[i + 1]) : end_mps;
    if (mean > 0) phases[i].shape = cubic_shape(first_mps / mean, last_mps / mean);
    first_mps = last_mps;
  }
  return schedule;
}

Schedule schedule_by_segments(std::span<const Station> stations) {
  Schedule schedule;
  schedule.phases.reserve(stations.size());
  const auto wait_until = [&](double time_s, double distance_m) {
    if (time_s <= schedule.duration_s) return;
    schedule.phases.push_back({schedule.duration_s, time_s - schedule.duration_s, distance_m});
    schedule.duration_s = time_s;
  };
  for (std::size_t i = 0; i < stations.size(); ++i) {
    const Station& from = stations[i];
    const double leaves_s = from.time_s.value_or(0) + from.hold_s;
    wait_until(leaves_s, from.distance_m);
    if (i + 1 == stations.size() || stations[i + 1].knot == from.knot) continue;
    const Station& to = stations[i + 1];
    schedule.phases.push_back({leaves_s,
                               *to.time_s - leaves_s,
                               from.distance_m,
                               to.distance_m - from.distance_m,
                               {0, 1},
                               static_cast<std::uint32_t>(from.knot)});
    schedule.duration_s = *to.time_s;
  }
  return schedule;
}

Schedule schedule_by_pace(const TimingSpec& spec, std::span<const Station> stations, double length_m,
                          double moving_s, bool closed) {
  check_ramps(spec, moving_s);
  std::vector<Move> moves = moves_between_holds(stations, length_m, closed);
  const double cruise_mps = fit_ramps(spec, moves, length_m, moving_s);
  Schedule schedule{{}, moving_s};
  for (const Move& move : moves) schedule.duration_s += move.wait_s;

  double time_s = 0;
  for (const Move& move : moves) {
    double distance_m = move.start_m;
    const auto add = [&](double duration_s, double covered_m, const Polynomial<6>& shape) {
      if (duration_s <= 0) return;
      schedule.phases.push_back({time_s, duration_s, distance_m, covered_m, shape});
      time_s = std::min(time_s + duration_s, schedule.duration_s);
      distance_m = std::min(distance_m + covered_m, move.end_m);
    };
    add(move.wait_s, 0, {0, 1});
    const double move_m = move.end_m - move.start_m;
    if (const Ease ease = spec.ease.value_or(Ease::kLinear); ease != Ease::kLinear) {
      add(move_m / length_m * moving_s, move_m, eased_shape(ease, move));
      continue;
    }
    const double cruise_s = move_m / cruise_mps - (move.ramp_in_s + move.ramp_out_s) / 2;
    add(move.ramp_in_s, cruise_mps * move.ramp_in_s / 2, kRampIn);
    if (cruise_s > kRoundingShare * move_m / cruise_mps) add(cruise_s, cruise_mps * cruise_s, {0, 1});
    add(move.ramp_out_s, cruise_mps * move.ramp_out_s / 2, kRampOut);
  }
  return schedule;
}

}  // namespace camrail
