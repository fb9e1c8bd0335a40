// Whittaker's smoother: the values nearest to the samples, at a price on their second derivative. It has no
// lag, takes uneven times, and passes 1 / (1 + (period / T)⁴) of a motion of period T.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/curve/spline.hpp"
#include "camrail/motion/steps.hpp"
#include "camrail/motion/take.hpp"
#include "camrail/rail/point_keys.hpp"

namespace camrail {
namespace {

/// Over more samples than this to a period, rounding would show in the result.
constexpr double kMostSamplesPerPeriod = 5000;
/// A tracker that repeats a value for less than this is not standing still.
constexpr double kShortestHoldS = 0.19;

/// Whether each sample is part of a hold.
std::vector<bool> holds_in(const Channel& channel) {
  const std::size_t count = channel.values.size();
  std::vector<bool> held(count);
  for (std::size_t from = 0, to = 1; from < count; from = to++) {
    while (to < count && glm::distance(channel.values[to], channel.values[from]) <= 1e-6 * channel.slight)
      ++to;
    if (to - from < 3 || channel.times_s[to - 1] - channel.times_s[from] < kShortestHoldS) continue;
    std::fill(held.begin() + static_cast<std::ptrdiff_t>(from),
              held.begin() + static_cast<std::ptrdiff_t>(to), true);
  }
  return held;
}

/// It solves for the changes, which are small, by elimination on a band of five diagonals.
void smooth_open(Channel& channel, double price) {
  const std::vector<double>& t = channel.times_s;
  std::vector<glm::dvec4>& values = channel.values;
  const std::size_t count = values.size();
  const std::vector<bool> held = holds_in(channel);
  // Each row from its diagonal on.
  std::vector<std::array<double, 3>> band(count + 2);
  std::vector<glm::dvec4> changes(count + 2);
  for (std::size_t i = 0; i < count; ++i)
    band[i][0] = (t[std::min(i + 1, count - 1)] - t[i > 0 ? i - 1 : 0]) / 2;
  for (std::size_t i = 0; i + 2 < count; ++i) {
    const double before = 1 / (t[i + 1] - t[i]);
    const double after = 1 / (t[i + 2] - t[i + 1]);
    const double weight = price * 2 / (t[i + 2] - t[i]);
    const glm::dvec4 bend = after * (values[i + 2] - values[i + 1]) - before * (values[i + 1] - values[i]);
    const std::array<double, 3> pull{held[i] ? 0 : before, held[i + 1] ? 0 : -before - after,
                                     held[i + 2] ? 0 : after};
    for (std::size_t row = 0; row < 3; ++row) {
      changes[i + row] -= weight * pull[row] * bend;
      for (std::size_t column = row; column < 3; ++column)
        band[i + row][column - row] += weight * pull[row] * pull[column];
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t below = 1; below < 3; ++below) {
      const double factor = band[i][below] / band[i][0];
      changes[i + below] -= factor * changes[i];
      for (std::size_t column = below; column < 3; ++column)
        band[i + below][column - below] -= factor * band[i][column];
    }
  }
  for (std::size_t i = count; i-- > 0;) {
    changes[i] = (changes[i] - band[i][1] * changes[i + 1] - band[i][2] * changes[i + 2]) / band[i][0];
    values[i] += changes[i];
  }
}

/// The last sample repeats the first, perhaps whole turns later or with the other sign.
void smooth_closed(Channel& channel, double price, std::size_t margin) {
  const std::size_t count = channel.values.size() - 1;
  const std::size_t laps_before = margin / count + 1;
  const bool quaternion = channel.kind == Channel::Kind::kQuaternion;
  const bool flips = quaternion && glm::dot(channel.values.front(), channel.values.back()) < 0;
  const glm::dvec4 rise =
      channel.kind == Channel::Kind::kAngle ? channel.values.back() - channel.values.front() : glm::dvec4{};
  const Scratch scratch;
  checkpoint((count + 2 * margin) * 200);
  Channel laps{channel.kind, channel.slight};
  for (std::size_t k = laps_before * count - margin; k <= (laps_before + 1) * count + margin; ++k) {
    const std::size_t whole_laps = k / count;
    const double lap = static_cast<double>(whole_laps) - static_cast<double>(laps_before);
    laps.times_s.push_back(channel.times_s[k % count] + lap * channel.times_s.back());
    laps.values.push_back((channel.values[k % count] + lap * rise) *
                          (flips && std::fmod(lap, 2) != 0 ? -1.0 : 1.0));
  }
  smooth_open(laps, price);
  std::copy_n(laps.values.begin() + static_cast<std::ptrdiff_t>(margin), count, channel.values.begin());
  channel.values.back() = (channel.values.front() + rise) * (flips ? -1.0 : 1.0);
}

/// Whether its own points are samples that this period can be taken from.
bool can_smooth_points(const RailSpec& spec, double period_s) {
  const std::vector<PointSpec>& points = spec.points;
  if (!is_take(points) || spec.curve == CurveKind::kBspline) return false;
  for (std::size_t i = 0; i + 1 < points.size(); ++i) {
    const double gap_s = *points[i + 1].time_s - *points[i].time_s;
    const bool shaped = points[i].hold_s || (i > 0 && (points[i].tangent || points[i].tangent_out));
    if (shaped || gap_s * kMostSamplesPerPeriod < period_s) return false;
  }
  return !points.back().hold_s && has_even_keys(points);
}

}  // namespace

RailSpec smoothed(RailSpec spec, const Rail& rail, double period_s, std::size_t most_points) {
  if (spec.points.size() == 1) return spec;
  if (can_smooth_points(spec, period_s)) {
    spec.curve = CurveKind::kTimed;
    if (has_aim_keys(spec) || has_lens_key(spec.points.front())) spec.keys = KeyStyle::kSteady;
    for (PointSpec& point : spec.points) point.tangent = point.tangent_out = std::nullopt;
  } else {
    constexpr double kSamplesPerPeriod = 24;
    spec = resampled(spec, rail,
                     std::max({std::min(period_s, 1.0) / kSamplesPerPeriod, period_s / kMostSamplesPerPeriod,
                               rail.duration_s() / static_cast<double>(most_points - 1)}));
  }
  edit_channels(spec, [&](Channel& channel) {
    const double gap_s = gap_within_s(channel.times_s, 0.5);
    // What a second difference makes of that period, or of the shortest that these samples hold.
    const double rate = period_s > 2 * gap_s
                            ? 2 * maths::sin_cos(std::numbers::pi * gap_s / period_s).sine / gap_s
                            : 4 / period_s;
    const double held_rate = std::max(rate, 2 * std::numbers::pi / (kMostSamplesPerPeriod * gap_s));
    const double price = 1 / (held_rate * held_rate * held_rate * held_rate);
    if (!spec.closed) return smooth_open(channel, price);
    // An end's effect falls by 85 times with each period.
    smooth_closed(channel, price,
                  static_cast<std::size_t>(6 * std::min(period_s / gap_s, kMostSamplesPerPeriod)) + 8);
  });
  return spec;
}

}  // namespace camrail
