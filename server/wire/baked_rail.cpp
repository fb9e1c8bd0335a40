#include "camrail/wire/baked_rail.hpp"

#include <fmt/format.h>

#include <utility>

#include "camrail/wire/api_error.hpp"
#include "camrail/wire/convert.hpp"
#include "camrail/wire/names.hpp"
#include "camrail/wire/unknown_fields.hpp"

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
  for (const Warning& warning : rail.warnings()) write_message(warning, *info.add_warnings());
  for (const Marker& marker : rail.markers()) write_message(marker, *info.add_markers());
  return info;
}

}  // namespace

BakedRail bake(v1::Rail source, const Limits& limits) {
  check_name(source.name(), "name");
  check_length(source.title(), kMaxTitleBytes, "title");
  if (std::cmp_greater(source.points_size(), limits.points_per_rail)) {
    throw ApiError(
        reason::kLimitExceeded,
        fmt::format("points has {} entries; the limit is {}", source.points_size(), limits.points_per_rail),
        "points");
  }
  refuse_unknown_fields(source);
  Rail rail(to_spec(source));
  v1::RailInfo info = describe(source, rail);
  const std::size_t memory_bytes = rail.memory_bytes() + source.SpaceUsedLong();
  auto points = std::move(*source.mutable_points());
  return {std::move(source), std::move(points), std::move(rail), std::move(info), memory_bytes};
}

v1::Rail BakedRail::source() const {
  v1::Rail whole = settings;
  *whole.mutable_points() = points;
  return whole;
}

}  // namespace camrail
