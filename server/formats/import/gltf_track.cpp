#include "server/formats/import/gltf_track.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>
#include <utility>

namespace camrail::importing {
namespace {

glm::dvec4 slerp(glm::dvec4 from, glm::dvec4 to, double share) {
  from = glm::normalize(from);
  to = glm::normalize(glm::dot(from, to) < 0 ? -to : to);
  const double angle = 2 * std::atan2(glm::length(to - from), glm::length(to + from));
  if (angle == 0) return from;
  return (std::sin((1 - share) * angle) * from + std::sin(share * angle) * to) / std::sin(angle);
}

}  // namespace

glm::dvec4 Track::at(double time_s) const {
  const bool cubic = interpolation == Interpolation::kCubicSpline;
  const auto value = [&](std::size_t key) { return values[cubic ? 3 * key + 1 : key]; };
  const std::size_t next = std::ranges::upper_bound(times_s, time_s) - times_s.begin();
  if (next == 0) return value(0);
  const std::size_t key = next - 1;
  if (next == times_s.size() || interpolation == Interpolation::kStep) return value(key);
  const double gap_s = times_s[next] - times_s[key];
  const double t = (time_s - times_s[key]) / gap_s;
  if (!cubic)
    return is_rotation ? slerp(value(key), value(next), t) : value(key) + t * (value(next) - value(key));
  const glm::dvec4 tangents = (1 - t) * values[3 * key + 2] - t * values[3 * next];
  return value(key) + t * t * (3 - 2 * t) * (value(next) - value(key)) + gap_s * t * (1 - t) * tangents;
}

Track::Change Track::change_at(double time_s, double frame_s) const {
  const std::size_t next = std::ranges::upper_bound(times_s, time_s) - times_s.begin();
  if (next == 0 || next == times_s.size()) return Change::kNone;
  if (interpolation == Interpolation::kCubicSpline) return Change::kKeyed;
  if (values[next - 1] == values[next]) return Change::kNone;
  const bool recorded =
      interpolation == Interpolation::kLinear && times_s[next] - times_s[next - 1] <= frame_s;
  return recorded ? Change::kRecorded : Change::kKeyed;
}

void snap_to_frames(std::span<Track> tracks) {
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
    const auto fits = [&](const Track& track) {
      double before_s = -std::numeric_limits<double>::infinity();
      return std::ranges::all_of(track.times_s, [&](double time_s) {
        return std::abs(snapped(time_s) - time_s) <=
                   std::abs(time_s) * std::numeric_limits<float>::epsilon() &&
               std::exchange(before_s, snapped(time_s)) < snapped(time_s);
      });
    };
    if (!std::ranges::all_of(tracks, fits)) continue;
    for (Track& track : tracks) std::ranges::transform(track.times_s, track.times_s.begin(), snapped);
    return;
  }
}

}  // namespace camrail::importing
