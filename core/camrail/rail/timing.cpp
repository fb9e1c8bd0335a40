#include "camrail/rail/timing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "camrail/curve/maths.hpp"
#include "camrail/curve/table.hpp"

namespace camrail {
namespace {

struct Eased {
  /// Of the length.
  double share = 0;
  /// The speed over the mean speed.
  double pace = 0;
};

Eased progress(Ease ease, double tau) {
  const double rest = 1 - tau;
  switch (ease) {
    case Ease::kEaseIn:
      return {tau * tau, 2 * tau};
    case Ease::kEaseOut:
      return {tau * (1 + rest), 2 * rest};
    case Ease::kEaseInOut:
      return {tau * tau * (3 - 2 * tau), 6 * tau * rest};
    case Ease::kSmootherstep:
      return {tau * tau * tau * (10 + tau * (6 * tau - 15)), 30 * tau * tau * rest * rest};
    case Ease::kLinear:
      break;
  }
  return {tau, 1};
}

/// Inverts the first half of a symmetric ease by Newton's method, from its leading term.
double first_half_time(Ease ease, double share) {
  constexpr int kNewtonRounds = 5;
  double tau = ease == Ease::kEaseInOut ? std::sqrt(share / 3) : maths::cbrt(share / 10);
  for (int step = 0; step < kNewtonRounds && tau > 0; ++step) {
    const Eased guess = progress(ease, tau);
    tau -= (guess.share - share) / guess.pace;
  }
  return tau;
}

double time_share(Ease ease, double share) {
  if (ease == Ease::kEaseIn) return std::sqrt(share);
  if (ease == Ease::kEaseOut) return 1 - std::sqrt(1 - share);
  return share <= 0.5 ? first_half_time(ease, share) : 1 - first_half_time(ease, 1 - share);
}

/// Where `shape`, which rises from 0, reaches `share`: Newton's method within a bracket, from its leading
/// term.
double rise_to(const Polynomial<6>& shape, double share) {
  constexpr int kMostSteps = 60;
  constexpr double kSettledShare = 1e-14;
  double x = 1;
  if (shape[1] > share) x = share / shape[1];
  if (shape[2] * x * x > share) x = std::sqrt(share / shape[2]);
  if (shape[3] * x * x * x > share) x = maths::cbrt(share / shape[3]);
  const Polynomial<5> slope = derivative(shape);
  double low = 0;
  double high = 1;
  for (int step = 0; step < kMostSteps; ++step) {
    const double excess = evaluate(shape, x) - share;
    if (std::abs(excess) <= kSettledShare * share) break;
    (excess < 0 ? low : high) = x;
    const double next = x - excess / evaluate(slope, x);
    x = next > low && next < high ? next : (low + high) / 2;
  }
  return x;
}

/// The inverse of a phase's shape. It works from the nearer end, where the speed may be zero.
double share_of_duration(const Polynomial<6>& shape, double share) {
  if (share <= 0.5) return rise_to(shape, share);
  const Polynomial<6> end = about(shape, 1);
  return 1 - rise_to({0, end[1], -end[2], end[3], -end[4], end[5]}, 1 - share);
}

double speed_in_mps(const Phase& phase, double x) {
  return phase.length_m / phase.duration_s * std::max(0.0, evaluate(derivative(phase.shape), x));
}

BucketIndex index_by(const std::vector<Phase>& phases, double Phase::*start) {
  std::vector<double> starts;
  starts.reserve(phases.size() + 1);
  for (const Phase& phase : phases) starts.push_back(phase.*start);
  return BucketIndex(std::move(starts));
}

bool is_even(const TimingSpec& spec, std::span<const Station> stations) {
  return spec.ramp_in_s.value_or(0) == 0 && spec.ramp_out_s.value_or(0) == 0 &&
         std::none_of(stations.begin(), stations.end(),
                      [](const Station& at) { return at.time_s || at.hold_s > 0; });
}

}  // namespace

Timing::Timing(const RailSpec& spec, std::vector<Station> stations, const ArcLengthMap& curve)
    : curve_(curve),
      timed_curve_(spec.curve == CurveKind::kTimed && curve.length_m() > 0),
      ease_(spec.timing.ease.value_or(Ease::kLinear)),
      length_m_(curve.length_m()),
      mean_speed_mps_(spec.timing.duration_s ? length_m_ / *spec.timing.duration_s
                                             : spec.timing.speed_mps.value_or(1)),
      duration_s_(spec.timing.duration_s.value_or(length_m_ / mean_speed_mps_)),
      even_(is_even(spec.timing, stations)),
      steady_(even_ && ease_ == Ease::kLinear) {
  Schedule schedule;
  if (timed_curve_) {
    schedule = schedule_by_segments(stations);
  } else if (stations.back().time_s) {
    schedule = schedule_by_times(stations, spec.closed);
  } else {
    schedule = schedule_by_pace(spec.timing, stations, length_m_, duration_s_, spec.closed);
  }
  duration_s_ = schedule.duration_s;
  phases_ = std::move(schedule.phases);
  by_time_ = index_by(phases_, &Phase::start_s);
  by_distance_ = index_by(phases_, &Phase::start_m);
  time_arrivals(stations);
}

/// A point with no time of its own is reached by its distance, and not before the one before it is left.
void Timing::time_arrivals(std::span<const Station> stations) {
  arrivals_.resize(stations.back().point + 1);
  double arrival_s = 0;
  double left_s = 0;
  for (const Station& station : stations) {
    const double due_s =
        station.time_s ? *station.time_s : std::max(at_distance(station.distance_m).time_s, left_s);
    arrival_s = std::clamp(due_s, arrival_s, duration_s_);
    arrivals_[station.point] = {arrival_s, station.distance_m};
    left_s = arrival_s + station.hold_s;
  }
}

Timing::Kinematics Timing::kinematics(double time_s) const noexcept {
  const std::size_t i = by_time_.find(time_s);
  const Phase& phase = phases_[i];
  const bool ended = time_s >= duration_s_;
  const double x = ended ? 1 : std::clamp((time_s - phase.start_s) / phase.duration_s, 0.0, 1.0);
  const double end_m = std::min(by_distance_.start(i + 1), length_m_);
  const double covered_m = phase.length_m * std::max(0.0, evaluate(phase.shape, x));
  const Polynomial<4> bend = derivative(derivative(phase.shape));
  const double scale = phase.length_m / (phase.duration_s * phase.duration_s);
  return {ended ? length_m_ : std::min(phase.start_m + covered_m, end_m), speed_in_mps(phase, x),
          scale * evaluate(bend, x), scale / phase.duration_s * evaluate(derivative(bend), x)};
}

std::vector<double> Timing::breaks_s() const {
  std::vector<double> breaks_s;
  breaks_s.reserve(phases_.size() + 1);
  for (const Phase& phase : phases_) breaks_s.push_back(phase.start_s);
  breaks_s.push_back(duration_s_);
  breaks_s.erase(std::unique(breaks_s.begin(), breaks_s.end()), breaks_s.end());
  return breaks_s;
}

std::size_t Timing::memory_bytes() const noexcept {
  return table_bytes(phases_, arrivals_) + by_time_.memory_bytes() + by_distance_.memory_bytes();
}

std::pair<CurvePoint, Progress> Timing::locate(double time_s) const noexcept {
  if (!timed_curve_) {
    const Progress progress = at_time(time_s);
    return {curve_.locate(progress.distance_m), progress};
  }
  const Phase& phase = phase_at(time_s);
  if (!phase.segment) return {curve_.locate(phase.start_m), {time_s, phase.start_m, 0}};
  const CurvePoint point = curve_.at_parameter(
      *phase.segment, time_s < duration_s_ ? (time_s - phase.start_s) / phase.duration_s : 1);
  const double speed = glm::length(curve_.piece(point).cubic.derivative(point.u));
  return {point, {time_s, point.distance_m, speed / phase.duration_s}};
}

Progress Timing::at_timed_point(const CurvePoint& point) const noexcept {
  const bool at_start = point.distance_m <= slack_m();
  const std::size_t i = at_start ? 0 : by_distance_.find(point.distance_m - slack_m());
  const Phase& phase = phases_[i];
  if (!phase.segment) return {phase.start_s, point.distance_m, 0};
  const Piece& piece = curve_.piece(point);
  const double end_s = std::min(by_time_.start(i + 1), duration_s_);
  if (piece.segment != *phase.segment || point.distance_m >= length_m_) {
    return {end_s, point.distance_m,
            glm::length(curve_.segments()[*phase.segment].end_derivative) / phase.duration_s};
  }
  return {std::min(phase.start_s + (piece.origin + point.u) * phase.duration_s, end_s), point.distance_m,
          glm::length(piece.cubic.derivative(point.u)) / phase.duration_s};
}

/// A distance that is typed can miss a measured one by a little, and must still find a hold's start.
double Timing::slack_m() const noexcept {
  return std::max(std::min(1e-12 * length_m_, 1e-9), 2 * std::numeric_limits<double>::epsilon() * length_m_);
}

Progress Timing::at_time(double time_s) const noexcept {
  if (timed_curve_) return locate(time_s).second;
  if (!even_) {
    const Kinematics now = kinematics(time_s);
    return {time_s, now.distance_m, now.speed_mps};
  }
  const Eased now = progress(ease_, time_s / duration_s_);
  const bool steady = ease_ == Ease::kLinear && time_s < duration_s_;
  const double distance_m = steady ? time_s * mean_speed_mps_ : now.share * length_m_;
  return {time_s, std::min(distance_m, length_m_), now.pace * mean_speed_mps_};
}

std::pair<double, double> Timing::time_and_speed(double distance_m) const noexcept {
  if (even_) {
    const double tau = time_share(ease_, distance_m / length_m_);
    return {tau * duration_s_, progress(ease_, tau).pace * mean_speed_mps_};
  }
  if (timed_curve_) {
    const Progress progress = at_timed_point(curve_.locate(distance_m));
    return {progress.time_s, progress.speed_mps};
  }
  if (distance_m <= slack_m()) return {0, speed_in_mps(phases_.front(), 0)};
  const std::size_t i = by_distance_.find(distance_m - slack_m());
  const Phase& phase = phases_[i];
  const double end_s = std::min(by_time_.start(i + 1), duration_s_);
  const double covered_m = distance_m - phase.start_m;
  if (covered_m >= phase.length_m || distance_m >= std::min(by_distance_.start(i + 1), length_m_)) {
    return {end_s, speed_in_mps(phase, 1)};
  }
  const double x = share_of_duration(phase.shape, covered_m / phase.length_m);
  return {std::min(phase.start_s + x * phase.duration_s, end_s), speed_in_mps(phase, x)};
}

}  // namespace camrail
