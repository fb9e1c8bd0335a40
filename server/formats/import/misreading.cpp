#include "server/formats/import/misreading.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "camrail/motion/deviation.hpp"
#include "camrail/motion/take.hpp"

namespace camrail::importing {
namespace {

void warn_if_upside_down(Reading& reading) {
  const RailSpec& spec = reading.spec;
  const std::size_t inverted = std::ranges::count_if(spec.points, [&](const PointSpec& point) {
    return point.orientation && (orientation_from(spec.space, *point.orientation) * Vec3(0, 1, 0)).z < -0.5;
  });
  if (2 * inverted <= spec.points.size()) return;
  reading.note("warning: the camera is upside down for most of the move; check {}--file-camera",
               reading.format->is_scene ? "" : "--file-space and ");
}

/// How much of a cut the step to point `i` would be: 1 at 25 cm, or at 10°.
double stride_to(const RailSpec& spec, std::size_t i) {
  const PointSpec& from = spec.points[i - 1];
  const PointSpec& to = spec.points[i];
  const double turn_deg =
      from.orientation && to.orientation ? angle_between_deg(*from.orientation, *to.orientation) : 0;
  return std::max(glm::distance(from.position, to.position) / units_per_metre(spec.space) / 0.25,
                  turn_deg / 10);
}

void warn_of_cuts(Reading& reading) {
  constexpr double kFaster = 10;
  /// A briefer jump is a step that the file asked for.
  constexpr double kLeastGapS = 5e-4;
  const RailSpec& spec = reading.spec;
  if (!is_take(spec.points)) return;
  const auto gap_s = [&](std::size_t i) { return *spec.points[i].time_s - *spec.points[i - 1].time_s; };
  const auto pace = [&](std::size_t i) { return stride_to(spec, i) / gap_s(i); };
  std::vector<std::size_t> cuts;
  for (std::size_t i = 2; i + 1 < spec.points.size(); ++i) {
    if (gap_s(i) < kLeastGapS || gap_s(i) > kLongestFrameS || stride_to(spec, i) < 1) continue;
    if (pace(i) > kFaster * std::max(pace(i - 1), pace(i + 1))) cuts.push_back(i);
  }
  if (cuts.empty()) return;
  const double after_s = *spec.points[cuts.front()].time_s;
  reading.note(
      "warning: frame {:.0f}{}{} looks like a cut, and the camera will sweep through it; to keep it, make a "
      "sequence of two shots of this rail, one with \"out_s\": {:.6g} and the next with \"in_s\": {:.6g}",
      reading.first_frame.value_or(0) + after_s / reading.frame_rate().time_s(1),
      reading.lines.empty() ? "" : fmt::format(" on line {}", reading.lines[cuts.front()]),
      cuts.size() > 1 ? fmt::format(", the first of {},", cuts.size()) : "", after_s - gap_s(cuts.front()),
      after_s);
}

}  // namespace

void warn_of_misreading(Reading& reading) {
  warn_if_upside_down(reading);
  warn_of_cuts(reading);
}

}  // namespace camrail::importing
