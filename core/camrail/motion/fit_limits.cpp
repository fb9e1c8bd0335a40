// Time-optimal path parameterisation by reachability (Pham and Pham, 2018), with the rail's own time as the
// path. The unknown at each glimpse is the square of the rate at which that time runs, here its "pace": at
// most 1, so nothing is ever faster. A pass backward finds the highest pace from which the rest can be done,
// and a pass forward takes the highest that it can reach. The result is then baked and checked, and slowed
// where it fails.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/motion/motion_check.hpp"
#include "camrail/motion/picture.hpp"
#include "camrail/motion/simplify.hpp"
#include "camrail/motion/steps.hpp"
#include "camrail/rail/baked.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

/// What each limit leaves for the error between glimpses, and for simplifying.
constexpr double kSpeedShare = 0.998;
constexpr double kAccelShare = 0.99;
constexpr double kTurnShare = 0.98;
/// Rounds of slowing where the check fails; after those, the whole move is slowed.
constexpr int kLocalRounds = 12;
constexpr int kMostFitRounds = 16;

double squared(double value) { return value * value; }

/// The limits, less the most that the shake can take of them.
MotionLimits spare_limits(const Rail::Baked& rail) {
  MotionLimits spare = rail.limits;
  if (!spare.speed_mps && !spare.accel_mps2 && !spare.turn_rate_dps)
    throw InvalidInput("limits",
                       "is missing; give the rail a speed_mps, an accel_mps2 or a turn_rate_dps to fit");
  if (!rail.shake) return spare;
  const MotionLimits shaken = rail.shake->bounds();
  for (const auto& [name, limit] :
       {std::pair("speed_mps", &MotionLimits::speed_mps), std::pair("accel_mps2", &MotionLimits::accel_mps2),
        std::pair("turn_rate_dps", &MotionLimits::turn_rate_dps)}) {
    if (!(spare.*limit)) continue;
    *(spare.*limit) -= *(shaken.*limit);
    if (*(spare.*limit) > 0) continue;
    throw InvalidInput(
        "shake", fmt::format("alone may reach {:.3g}, which is over limits.{}", *(shaken.*limit), name));
  }
  return spare;
}

class Pacer {
 public:
  Pacer(std::span<const Glimpse> glimpses, const MotionLimits& limits)
      : glimpses_(glimpses),
        accel_mps2_(kAccelShare * limits.accel_mps2.value_or(kInfinity)),
        caps_(glimpses.size(), 1) {
    const double speed_mps = kSpeedShare * limits.speed_mps.value_or(kInfinity);
    const double turn_dps = kTurnShare * limits.turn_rate_dps.value_or(kInfinity);
    for (std::size_t i = 0; i < caps_.size(); ++i) {
      const Glimpse& here = glimpses[i];
      const double own_mps =
          std::max(glm::length(here.arriving.velocity_mps), glm::length(here.leaving.velocity_mps));
      const bool end = i == 0 || i + 1 == caps_.size();
      if (own_mps > 0) cap(i, limits.accel_mps2 && (end || here.jolts()) ? 0 : squared(speed_mps / own_mps));
      const double turn_deg = i > 0 ? angle_between_deg(glimpses[i - 1].orientation, here.orientation) : 0;
      if (turn_deg == 0) continue;
      for (const std::size_t k : {i - 1, i}) cap(k, squared(turn_dps * width_s(i - 1) / turn_deg));
    }
  }

  void cap(std::size_t glimpse, double pace) { caps_[glimpse] = std::min(caps_[glimpse], pace); }

  /// Of the rail's own time, at each glimpse.
  std::vector<double> rates() const {
    std::vector<double> paces = caps_;
    if (std::isfinite(accel_mps2_)) {
      for (std::size_t i = paces.size() - 1; i-- > 0;) paces[i] = highest_start(i, paces[i], paces[i + 1]);
      for (std::size_t i = 0; i + 1 < paces.size(); ++i)
        paces[i + 1] = std::max(reach(i, paces[i], paces[i + 1]).second, 0.0);
    }
    for (double& pace : paces) pace = std::sqrt(pace);
    return paces;
  }

  std::vector<double> times_s(std::span<const double> rates) const {
    std::vector<double> times_s{0};
    for (std::size_t i = 0; i + 1 < rates.size(); ++i) {
      // From rest to rest, a cubic's acceleration peaks at six times its length over the square of its time.
      const double length_m = glm::distance(glimpses_[i].position, glimpses_[i + 1].position);
      const double mean = (rates[i] + rates[i + 1]) / 2;
      times_s.push_back(times_s.back() +
                        (mean > 0 ? width_s(i) / mean : width_s(i) + std::sqrt(6 * length_m / accel_mps2_)));
    }
    return times_s;
  }

 private:
  double width_s(std::size_t i) const { return glimpses_[i + 1].time_s - glimpses_[i].time_s; }

  /// The least and the greatest pace, up to `most`, that the next glimpse may have after `pace` at this one.
  /// The acceleration at each end is the velocity times half the pace's slope, plus its own times the pace.
  std::pair<double, double> reach(std::size_t i, double pace, double most) const {
    std::pair<double, double> range{0, most};
    const auto narrow = [&](const Vec3& fixed, const Vec3& each) {
      const double size = glm::dot(each, each);
      const double nearest = size > 0 ? -glm::dot(fixed, each) / size : 0;
      const Vec3 least = fixed + nearest * each;
      const double room = squared(accel_mps2_) - glm::dot(least, least);
      if (room >= 0 && size == 0) return;
      const double half = room >= 0 ? std::sqrt(room / size) : -1e-300;
      range = {std::max(range.first, room >= 0 ? nearest - half : kInfinity),
               std::min(range.second, nearest + half)};
    };
    const Glimpse::Side& from = glimpses_[i].leaving;
    const Glimpse::Side& to = glimpses_[i + 1].arriving;
    const double slope = 0.5 / width_s(i);
    narrow((from.accel_mps2 - slope * from.velocity_mps) * pace, slope * from.velocity_mps);
    narrow(-slope * to.velocity_mps * pace, to.accel_mps2 + slope * to.velocity_mps);
    return range;
  }

  /// The paces that can go on are a range from 0, since the limit is convex in both.
  double highest_start(std::size_t i, double most, double most_next) const {
    const auto can = [&](double pace) {
      const auto [least, greatest] = reach(i, pace, most_next);
      return least <= greatest;
    };
    if (can(most)) return most;
    double low = most;
    while (low > 0 && !can(low)) most = std::exchange(low, low / 8);
    for (int bit = 0; bit < 24; ++bit) (can((low + most) / 2) ? low : most) = (low + most) / 2;
    return low;
  }

  std::span<const Glimpse> glimpses_;
  double accel_mps2_;
  std::vector<double> caps_;
};

}  // namespace

RailSpec fitted_to_limits(RailSpec spec, const Rail& rail, std::vector<SameInstant>& instants) {
  const MotionLimits limits = spare_limits(rail.baked());
  const Scratch scratch;
  const std::vector<Glimpse> glimpses = glimpses_of(rail, 0, rail.duration_s());
  checkpoint(glimpses.size() * 12 * sizeof(double));
  Pacer pacer(glimpses, limits);
  for (int round = 0; round < kMostFitRounds; ++round) {
    const Scratch of_round;
    const std::vector<double> rates = pacer.rates();
    const bool stops = limits.accel_mps2 && (rates.front() == 0 || rates.back() == 0);
    if (round == 0 && !stops && check_motion(rail).breach_count == 0) return spec;
    const std::vector<double> times_s = pacer.times_s(rates);
    RailSpec fitted = through_glimpses(spec, rail, glimpses, times_s, rates);
    close_like(spec, fitted);
    const MotionReport report = check_motion(Rail(fitted));
    if (report.breach_count == 0) {
      for (std::size_t i = 0; i < glimpses.size(); ++i) instants.push_back({glimpses[i].time_s, times_s[i]});
      return *simplify(std::move(fitted), kFaithful, SIZE_MAX);
    }
    const bool everywhere = round >= kLocalRounds || report.breach_count > report.breaches.size();
    double worst = 1;
    const auto slow = [&](std::size_t first, std::size_t end, double stretch) {
      for (std::size_t i = first; i < end; ++i) pacer.cap(i, squared(rates[i] / stretch));
    };
    for (const Breach& breach : report.breaches) {
      const double stretch =
          (1 + 0.005 * (round + 1)) * (std::isfinite(breach.value) ? stretch_for(breach) : 2);
      worst = std::max(worst, stretch);
      slow(std::upper_bound(times_s.begin() + 1, times_s.end(), breach.from.time_s) - times_s.begin() - 1,
           std::lower_bound(times_s.begin(), times_s.end() - 1, breach.to.time_s) - times_s.begin() + 1,
           stretch);
    }
    if (everywhere) slow(0, rates.size(), round >= kLocalRounds ? worst : std::min(worst, 1.02));
  }
  throw InvalidInput("limits", "could not be kept at any pace that was tried; smooth the rail first");
}

}  // namespace camrail
