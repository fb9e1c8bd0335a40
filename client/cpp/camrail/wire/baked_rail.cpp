#include "camrail/wire/baked_rail.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/document/names.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/rail/placement.hpp"
#include "camrail/rail/validate.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/convert.hpp"
#include "camrail/wire/cue_convert.hpp"

namespace camrail {
namespace {

v1::RailInfo describe(const v1::Rail& source, const Rail& rail) {
  v1::RailInfo info;
  info.set_name(source.name());
  info.set_title(source.title());
  info.set_space(to_message(rail.space()));
  info.set_curve(source.curve() == v1::CURVE_UNSPECIFIED ? v1::CURVE_CATMULL_ROM : source.curve());
  info.set_closed(rail.closed());
  info.set_point_count(source.points_size());
  info.set_segment_count(rail.segment_count());
  info.set_length_m(rail.length_m());
  info.set_duration_s(rail.duration_s());
  info.set_peak_bank_deg(rail.peak_bank_deg());
  if (source.has_frame_rate()) *info.mutable_frame_rate() = source.frame_rate();
  info.set_start_timecode(source.start_timecode());
  for (const Warning& warning : rail.warnings()) write_message(warning, *info.add_warnings());
  for (const Marker& marker : rail.markers()) write_message(marker, *info.add_markers());
  return info;
}

void check_labels(const v1::Rail& source) {
  if (!source.has_frame_rate()) {
    if (!source.start_timecode().empty()) throw InvalidInput("start_timecode", "needs frame_rate");
    return;
  }
  const FrameRate rate = to_frame_rate(source.frame_rate(), "frame_rate");
  try {
    static_cast<void>(Timecode(rate, source.start_timecode()));
  } catch (const std::invalid_argument& failure) {
    throw InvalidInput("start_timecode", failure.what());
  }
}

/// A daemon may be stricter than the rail itself, which refuses whatever is past its own bound.
void check_reach(const RailSpec& spec, const Limits& limits) {
  const auto limit = static_cast<double>(limits.coordinate_m);
  if (limit >= kMaxCoordinateM) return;
  const Placer placer(spec);
  for (std::size_t i = 0; i < spec.points.size(); ++i) {
    const Vec3 placed = placer.position(spec.points[i].position);
    const double reach = std::max({std::abs(placed.x), std::abs(placed.y), std::abs(placed.z)});
    if (!(reach > limit)) continue;
    const std::string field = fmt::format("points[{}].position", i);
    throw ApiError(reason::kLimitExceeded,
                   fmt::format("{} is {} m out along an axis; the limit is {} m{}", field, reach, limit,
                               limits.flag("--max-coordinate-m")),
                   field);
  }
}

}  // namespace

BakedRail bake(v1::Rail source, const Limits& limits) {
  check_name(source.name(), "name");
  check_length(source.title(), kMaxTitleBytes, "title");
  if (std::cmp_greater(source.points_size(), limits.points_per_rail)) {
    throw ApiError(reason::kLimitExceeded,
                   fmt::format("points has {} entries; the limit is {}{}", source.points_size(),
                               limits.points_per_rail, limits.flag("--max-points")),
                   "points");
  }
  check_labels(source);
  const RailSpec spec = to_spec(source);
  check_reach(spec, limits);
  Rail rail(spec);
  v1::RailInfo info = describe(source, rail);
  // A daemon also holds an id for each point.
  const std::size_t memory_bytes = rail.memory_bytes() + source.SpaceUsedLong() + info.SpaceUsedLong() +
                                   source.points_size() * sizeof(std::uint64_t);
  auto points = std::move(*source.mutable_points());
  return {std::move(source), std::move(points), std::move(rail), std::move(info), memory_bytes};
}

v1::Rail BakedRail::source() const {
  checkpoint(memory_bytes - rail.memory_bytes());
  v1::Rail whole = settings;
  *whole.mutable_points() = points;
  return whole;
}

}  // namespace camrail
