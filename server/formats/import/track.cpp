#include "server/formats/import/track.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <limits>
#include <numeric>
#include <utility>

#include "server/formats/import/reading.hpp"

namespace camrail::importing {
namespace {

constexpr double kThird = 1.0 / 3;

glm::dvec4 slerp(glm::dvec4 from, glm::dvec4 to, double share) {
  from = glm::normalize(from);
  to = glm::normalize(glm::dot(from, to) < 0 ? -to : to);
  const double angle = 2 * std::atan2(glm::length(to - from), glm::length(to + from));
  if (angle == 0) return from;
  return (std::sin((1 - share) * angle) * from + std::sin(share * angle) * to) / std::sin(angle);
}

/// How far a Bézier curve is from its start, given its other three points from there.
double bezier_rise(double first, double second, double last, double t) {
  return t * (3 * (1 - t) * ((1 - t) * first + t * second) + t * t * last);
}

/// Where handles of these weights have used up `share` of the time.
double parameter_at(double share, const std::array<double, 2>& weights) {
  if (share == 0 || weights == std::array{kThird, kThird}) return share;
  double low = 0;
  double high = 1;
  for (int bit = 0; bit < std::numeric_limits<double>::digits; ++bit) {
    const double middle = std::midpoint(low, high);
    (bezier_rise(weights[0], 1 - weights[1], 1, middle) < share ? low : high) = middle;
  }
  return high;
}

bool is_step(Track::Way way) { return way == Track::Way::kStep || way == Track::Way::kStepAhead; }

}  // namespace

void Track::write(double time_s, Numbers& numbers) const {
  const auto take = [&](std::size_t key) { std::copy_n(&values[key * width], width, &numbers[first]); };
  const std::size_t next = std::ranges::upper_bound(times_s, time_s) - times_s.begin();
  if (next == 0) return take(0);
  const std::size_t key = next - 1;
  if (next == times_s.size() || ways[key] == Way::kStep) return take(key);
  if (ways[key] == Way::kStepAhead) return take(next);
  const double gap_s = times_s[next] - times_s[key];
  const double share = (time_s - times_s[key]) / gap_s;
  const double* from = &values[key * width];
  const double* to = &values[next * width];
  if (ways[key] == Way::kCubic) {
    const std::array<double, 2> reach = weights.empty() ? std::array{kThird, kThird} : weights[key];
    const double t = parameter_at(share, reach);
    for (std::size_t i = 0; i < width; ++i) {
      const double rise = to[i] - from[i];
      numbers[first + i] =
          from[i] + bezier_rise(reach[0] * gap_s * leaving[key * width + i],
                                rise - reach[1] * gap_s * arriving[next * width + i], rise, t);
    }
  } else if (is_rotation) {
    const glm::dvec4 turned = slerp(glm::make_vec4(from), glm::make_vec4(to), share);
    std::copy_n(glm::value_ptr(turned), width, &numbers[first]);
  } else {
    for (std::size_t i = 0; i < width; ++i) numbers[first + i] = from[i] + share * (to[i] - from[i]);
  }
}

Track::Change Track::change_at(double time_s, double frame_s) const {
  const std::size_t next = std::ranges::upper_bound(times_s, time_s) - times_s.begin();
  if (next == 0 || next == times_s.size()) return Change::kNone;
  const Way way = ways[next - 1];
  if (way == Way::kCubic) return Change::kKeyed;
  const double* to = &values[next * width];
  if (std::equal(to - width, to, to)) return Change::kNone;
  return way == Way::kLinear && times_s[next] - times_s[next - 1] <= frame_s ? Change::kRecorded
                                                                             : Change::kKeyed;
}

bool Track::steps_at(std::size_t key) const {
  return is_step(ways[key]) || (key > 0 && is_step(ways[key - 1]));
}

void Track::settle() {
  // Formats with no step of their own make a cut so.
  constexpr double kInstantS = 1e-5;
  const auto finite = [](double number) { return std::isfinite(number); };
  for (const std::vector<double>* numbers : {&times_s, &values, &arriving, &leaving}) {
    if (!std::ranges::all_of(*numbers, finite)) refuse("a key is not finite");
  }
  for (std::size_t key = 0; key + 1 < times_s.size(); ++key) {
    const double gap_s = times_s[key + 1] - times_s[key];
    if (gap_s <= 0) refuse("the key after {:g} s is not later", times_s[key]);
    if (gap_s <= kInstantS && ways[key] == Way::kLinear) ways[key] = Way::kStep;
  }
}

Numbers Property::at(double time_s) const {
  Numbers numbers = still;
  for (const Track& track : tracks) track.write(time_s, numbers);
  return numbers;
}

void Property::add(Track track) {
  if (track.times_s.size() == 1) track.write(0, still);
  if (track.times_s.size() > 1) tracks.push_back(std::move(track));
}

void snap_to_frames(std::span<Track* const> tracks) {
  // Frames and seconds. Rates such as 50, 60 and 59.94 divide the last three.
  for (const auto& rate : {std::pair(24.0, 1.0),
                           {25, 1},
                           {30, 1},
                           {24000, 1001},
                           {30000, 1001},
                           {100, 1},
                           {240, 1},
                           {120000, 1001}}) {
    const auto snapped = [&](double time_s) {
      return std::round(time_s * rate.first / rate.second) * rate.second / rate.first;
    };
    const auto fits = [&](const Track* track) {
      double before_s = -std::numeric_limits<double>::infinity();
      return std::ranges::all_of(track->times_s, [&](double time_s) {
        return std::abs(snapped(time_s) - time_s) <=
                   std::abs(time_s) * std::numeric_limits<float>::epsilon() &&
               std::exchange(before_s, snapped(time_s)) < snapped(time_s);
      });
    };
    if (!std::ranges::all_of(tracks, fits)) continue;
    for (Track* track : tracks) std::ranges::transform(track->times_s, track->times_s.begin(), snapped);
    return;
  }
}

}  // namespace camrail::importing
