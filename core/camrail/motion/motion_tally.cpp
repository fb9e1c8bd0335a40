#include "camrail/motion/motion_tally.hpp"

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>

#include "camrail/curve/maths.hpp"

namespace camrail {
namespace {

using Reading = MotionTally::Reading;

/// Values within this factor are equal, so that rounding neither moves a peak nor makes a breach.
constexpr double kEqual = 1 + 1e-9;
/// The same for a limit on the turn rate, which is a difference of orientations.
constexpr double kEqualTurnRate = 1 + 1e-6;
/// Of the duration: the two sides of one cusp lie within this.
constexpr double kSamePlaceShare = 1e-8;

/// The maximum (`sign` 1) or minimum (−1) between two times, by Brent's method.
Reading extreme(const MotionTally::Gauge& gauge, double sign, double from_s, double to_s) {
  constexpr int kBits = 22;
  std::uintmax_t most_steps = 60;
  const auto lowered = [&](double share) { return -sign * gauge(maths::lerp(from_s, to_s, share)); };
  const auto [share, value] = boost::math::tools::brent_find_minima(lowered, 0.0, 1.0, kBits, most_steps);
  return {maths::lerp(from_s, to_s, share), -sign * value};
}

}  // namespace

void MotionTally::set_limit(std::optional<double> limit) {
  // A breach has one limit.
  if (limit.value_or(kInfinity) != limit_) breach_end_s_ = -1;
  limit_ = limit.value_or(kInfinity);
  threshold_ = limit_ * (quantity_ == Quantity::kTurnRateDps ? kEqualTurnRate : kEqual);
}

void MotionTally::add_cell(const Readings& readings, const Gauge& gauge, bool bounded) {
  // Between readings, the gauge strays from them by far less than they differ among themselves.
  const auto ends = std::minmax_element(readings.begin(), readings.end(),
                                        [](const Reading& a, const Reading& b) { return a.value < b.value; });
  const Reading& low = *ends.first;
  const Reading& high = *ends.second;
  const double spread = high.value - low.value;
  if (high.value + spread <= std::min(peak_.value * kEqual, threshold_)) return;
  outline_.assign(readings.begin(), readings.end());
  if (high.value > low.value * kEqual) add_extremes(readings, gauge, spread);
  for (const Reading& reading : outline_) {
    if (!bounded || reading.value <= peak_.value * kEqual) continue;
    peak_.value = reading.value;
    peak_.place = place(reading.time_s);
  }
  add_breaches(gauge);
}

/// Refines each maximum that could be a peak or a breach, and each minimum that could part two breaches.
void MotionTally::add_extremes(const Readings& readings, const Gauge& gauge, double spread) {
  constexpr double kInwardShare = 4e-3;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    const Reading& here = readings[i];
    const Reading& before = readings[i == 0 ? i : i - 1];
    const Reading& after = readings[std::min(i + 1, readings.size() - 1)];
    const bool over = here.value > threshold_;
    const bool top =
        here.value >= std::max(before.value, after.value) &&
        (here.value + spread > peak_.value * kEqual || (over ? listing() : here.value + spread > threshold_));
    const bool dip =
        here.value <= std::min(before.value, after.value) && over && here.value - spread <= threshold_;
    if (!top && !dip) continue;
    const double sign = top ? 1 : -1;
    // Most cells only rise or only fall, which one look inward from an end shows.
    if (&before == &here || &after == &here) {
      const double inward_s = maths::lerp(here.time_s, (i == 0 ? after : before).time_s, kInwardShare);
      if (sign * gauge(inward_s) <= sign * here.value) continue;
    }
    outline_.push_back(extreme(gauge, sign, before.time_s, after.time_s));
  }
  std::stable_sort(outline_.begin(), outline_.end(),
                   [](const Reading& a, const Reading& b) { return a.time_s < b.time_s; });
}

void MotionTally::add_breaches(const Gauge& gauge) {
  for (std::size_t i = 0; i + 1 < outline_.size(); ++i) {
    const Reading& from = outline_[i];
    const Reading& to = outline_[i + 1];
    if (std::max(from.value, to.value) <= threshold_) continue;
    add_excess(from.value > threshold_ ? from.time_s : crossing_s(gauge, from.time_s, to.time_s),
               to.value > threshold_ ? to.time_s : crossing_s(gauge, to.time_s, from.time_s),
               to.value > from.value ? to : from);
  }
}

/// A breach that is only counted needs no exact ends.
double MotionTally::crossing_s(const Gauge& gauge, double within_s, double over_s) const {
  constexpr int kBits = 36;
  for (int bit = 0; bit < kBits && listing(); ++bit) {
    const double middle_s = std::midpoint(within_s, over_s);
    (gauge(middle_s) > threshold_ ? over_s : within_s) = middle_s;
  }
  return over_s;
}

void MotionTally::add_excess(double from_s, double to_s, Reading worst) {
  const bool continues = breach_count_ > 0 && from_s <= breach_end_s_;
  breach_end_s_ = to_s;
  if (!continues) ++breach_count_;
  if (!listing()) return;
  if (!continues) breaches_.push_back({quantity_, limit_, place(from_s)});
  Breach& breach = breaches_.back();
  breach.to = place(to_s);
  if (worst.value <= breach.value * kEqual) return;
  breach.value = worst.value;
  breach.worst = place(worst.time_s);
}

void MotionTally::add_unbounded(double time_s) {
  if (std::isfinite(limit_)) add_excess(time_s, time_s, {time_s, kInfinity});
  const std::optional<double> last_s = std::exchange(last_unbounded_s_, time_s);
  if (last_s && time_s - *last_s <= kSamePlaceShare * source_.duration_s()) return;
  if (++peak_.unbounded_count <= kMaxUnboundedPlaces) peak_.unbounded_at.push_back(place(time_s));
}

void MotionTally::finish(MotionReport& report) && {
  report.peaks[static_cast<std::size_t>(quantity_)] = std::move(peak_);
  report.breaches.insert(report.breaches.end(), breaches_.begin(), breaches_.end());
  report.breach_count += breach_count_;
}

}  // namespace camrail
