// A sample is a lone outlier if it is far off the cubic through its neighbours, for the noise around it, and
// if putting it on that cubic leaves those neighbours in line too. A corner or a cut fails the second test.

#include <algorithm>
#include <cmath>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/curve/spline.hpp"
#include "camrail/motion/steps.hpp"
#include "camrail/motion/take.hpp"

namespace camrail {
namespace {

/// A sample and the four that predict it.
constexpr std::size_t kStencil = 5;

struct Prediction {
  glm::dvec4 value{};
  /// How far the sample is from it, over what noise of size 1 on all five would make of that.
  double miss = 0;
};

Prediction predict(const Channel& channel, std::size_t sample) {
  const std::vector<double>& times_s = channel.times_s;
  const std::size_t first = std::clamp<std::size_t>(sample, 2, times_s.size() - 3) - 2;
  glm::dvec4 change{};
  double power = 1;
  for (std::size_t i = first; i < first + kStencil; ++i) {
    if (i == sample) continue;
    double weight = 1;
    for (std::size_t j = first; j < first + kStencil; ++j) {
      if (j != i && j != sample) weight *= (times_s[sample] - times_s[j]) / (times_s[i] - times_s[j]);
    }
    change += weight * (channel.values[i] - channel.values[sample]);
    power += weight * weight;
  }
  return {channel.values[sample] + change, glm::length(change) / std::sqrt(power)};
}

double noise_around(const std::vector<double>& misses, std::size_t sample) {
  constexpr std::size_t kWindow = 31;
  const std::size_t count = std::min(kWindow, misses.size());
  const auto first = misses.begin() + static_cast<std::ptrdiff_t>(std::min(
                                          sample - std::min(sample, count / 2), misses.size() - count));
  std::vector<double> near(first, first + static_cast<std::ptrdiff_t>(count));
  // Below the median, since each outlier spoils five of them.
  const auto third = near.begin() + static_cast<std::ptrdiff_t>(count / 3);
  std::nth_element(near.begin(), third, near.end());
  return 1.5 * *third;
}

/// The worst miss around a sample if it is put on its prediction; infinite unless that shows it to be an
/// outlier.
double left_after_mending(Channel& channel, const std::vector<double>& misses, std::size_t sample) {
  const Prediction predicted = predict(channel, sample);
  if (predicted.miss <= channel.slight) return HUGE_VAL;
  const double noise = noise_around(misses, sample);
  if (predicted.miss <= 6 * noise) return HUGE_VAL;
  const glm::dvec4 recorded = std::exchange(channel.values[sample], predicted.value);
  double left = 0;
  for (std::size_t i = sample - std::min<std::size_t>(sample, 2); i < std::min(sample + 4, misses.size());
       ++i)
    left = std::max(left, predict(channel, i).miss);
  channel.values[sample] = recorded;
  return left <= std::max(predicted.miss / 10, 3 * noise) ? left : HUGE_VAL;
}

void mend_outliers(Channel& channel, std::vector<bool>& mended) {
  if (channel.values.size() < 2 * kStencil) return;
  std::vector<double> misses(channel.values.size());
  for (std::size_t i = 0; i < misses.size(); ++i) misses[i] = predict(channel, i).miss;
  std::vector<std::pair<double, std::size_t>> suspects;
  for (std::size_t i = 0; i < misses.size(); ++i) {
    checkpoint();
    if (const double left = left_after_mending(channel, misses, i); std::isfinite(left))
      suspects.emplace_back(left, i);
  }
  // The best explanation first: near an end, a neighbour may look almost as guilty.
  std::sort(suspects.begin(), suspects.end());
  for (const auto& [left, i] : suspects) {
    if (std::isinf(left_after_mending(channel, misses, i))) continue;
    channel.values[i] = predict(channel, i).value;
    mended[channel.points[i]] = true;
  }
}

}  // namespace

RailSpec despiked(RailSpec spec) {
  if (points_per_segment(spec.curve) > 1) return spec;
  std::vector<bool> mended(spec.points.size());
  edit_channels(spec, [&](Channel& channel) { mend_outliers(channel, mended); });
  // An outlier that has more to say than its neighbours stays, mended.
  std::vector<PointSpec>& points = spec.points;
  for (std::size_t i = 0; i < points.size(); ++i) {
    mended[i] = mended[i] && i > 0 && i + 1 < points.size() && points[i].marker.empty() &&
                !points[i].hold_s && !has_key_beyond(points[i], points[i - 1]);
  }
  const auto dropped = [&](const PointSpec& point) { return mended[&point - points.data()]; };
  points.erase(std::remove_if(points.begin(), points.end(), dropped), points.end());
  return spec;
}

}  // namespace camrail
