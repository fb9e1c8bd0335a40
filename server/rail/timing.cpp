#include "camrail/rail/timing.hpp"

#include <algorithm>
#include <cmath>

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
  constexpr int kSteps = 5;
  double tau = ease == Ease::kEaseInOut ? std::sqrt(share / 3) : std::cbrt(share / 10);
  for (int step = 0; step < kSteps && tau > 0; ++step) {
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

}  // namespace

Timing::Timing(const TimingSpec& spec, double length_m) noexcept
    : ease_(spec.ease.value_or(Ease::kLinear)),
      length_m_(length_m),
      mean_speed_mps_(spec.duration_s ? length_m / *spec.duration_s : spec.speed_mps.value_or(1)),
      duration_s_(spec.duration_s.value_or(length_m / mean_speed_mps_)) {}

Progress Timing::at_time(double time_s) const noexcept {
  const Eased now = progress(ease_, time_s / duration_s_);
  const bool steady = ease_ == Ease::kLinear && time_s < duration_s_;
  const double distance_m = steady ? time_s * mean_speed_mps_ : now.share * length_m_;
  return {time_s, std::min(distance_m, length_m_), now.pace * mean_speed_mps_};
}

std::pair<double, double> Timing::eased_time_and_speed(double distance_m) const noexcept {
  const double tau = time_share(ease_, distance_m / length_m_);
  return {tau * duration_s_, progress(ease_, tau).pace * mean_speed_mps_};
}

}  // namespace camrail
