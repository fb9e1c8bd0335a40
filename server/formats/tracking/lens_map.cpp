#include "server/formats/tracking/lens_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "camrail/rail/invalid_input.hpp"
#include "server/formats/tracking/freed.hpp"

namespace camrail {
namespace {

constexpr std::size_t kMostPoints = 64;
/// The default is a line from 0 to here. Some receivers read only 16 bits.
constexpr double kDefaultValue = 655.35;
constexpr std::uint32_t kDefaultCount = 65535;

}  // namespace

LensMap::LensMap(std::vector<Point> points, std::string_view field, std::string_view key)
    : points_(std::move(points)) {
  if (points_.empty()) points_ = {{0, 0}, {kDefaultValue, kDefaultCount}};
  if (points_.size() < 2 || points_.size() > kMostPoints) {
    throw InvalidInput(std::string(field),
                       fmt::format("needs 2 to {} points, not {}", kMostPoints, points_.size()));
  }
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const auto require = [&](bool holds, std::string_view member, const char* rule) {
      if (!holds) throw InvalidInput(fmt::format("{}[{}].{}", field, i, member), rule);
    };
    const auto [value, count] = points_[i];
    require(std::isfinite(value) && value >= 0, key, "must be finite and not negative");
    require(count <= kMostFreedCount, "count", "must be at most 16777215");
    if (i == 0) continue;
    require(value > points_[i - 1].value, key, "must be greater than the one before");
    require((count - points_[i - 1].count) * (points_[1].count - points_[0].count) > 0, "count",
            "is out of order: counts must all rise or all fall");
  }
}

LensMap LensMap::zoom_of(const v1::Output& output) {
  std::vector<Point> points;
  for (const auto& point : output.zoom())
    points.push_back({point.focal_length_mm(), static_cast<double>(point.count())});
  return {std::move(points), "zoom", "focal_length_mm"};
}

LensMap LensMap::focus_of(const v1::Output& output) {
  std::vector<Point> points;
  for (const auto& point : output.focus())
    points.push_back({point.focus_distance_m(), static_cast<double>(point.count())});
  return {std::move(points), "focus", "focus_distance_m"};
}

double LensMap::convert(double given, double Point::*from, double Point::*to) const noexcept {
  for (std::size_t i = 1; i < points_.size(); ++i) {
    const Point& a = points_[i - 1];
    const Point& b = points_[i];
    const double share = (given - a.*from) / (b.*from - a.*from);
    if (share <= 1) return std::lerp(a.*to, b.*to, std::max(share, 0.0));
  }
  return points_.back().*to;
}

std::uint32_t LensMap::count(double value) const noexcept {
  return static_cast<std::uint32_t>(std::lround(convert(value, &Point::value, &Point::count)));
}

double LensMap::value(std::uint32_t count) const noexcept {
  return convert(count, &Point::count, &Point::value);
}

bool LensMap::covers(std::uint32_t count) const noexcept {
  return (count - points_.front().count) * (count - points_.back().count) <= 0;
}

void fill_lens_maps(v1::Output& output) {
  if (output.zoom().empty()) {
    output.add_zoom();
    v1::ZoomPoint& last = *output.add_zoom();
    last.set_focal_length_mm(kDefaultValue);
    last.set_count(kDefaultCount);
  }
  if (output.focus().empty()) {
    output.add_focus();
    v1::FocusPoint& last = *output.add_focus();
    last.set_focus_distance_m(kDefaultValue);
    last.set_count(kDefaultCount);
  }
}

}  // namespace camrail
